#include "annotate/analysis/findings/causes.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"
#include "parsers/base/path.h"
#include "parsers/model/ownership.h"

/* Names as bare_name leaves them. A star stands for any ending. */
static const struct known_names {
    enum cause cause;
    bool in_kernel;
    const char *names;
} known_names[] = {
    {CAUSE_ALLOCATION, false,
     "malloc calloc realloc reallocarray free memalign posix_memalign aligned_alloc "
     "int_malloc int_free* int_realloc int_memalign malloc_consolidate sysmalloc unlink_chunk "
     "tcache_get tcache_put operator_new* operator_delete* rust_alloc* rust_dealloc rust_realloc"},
    {CAUSE_IO, false,
     "read write pread pread64 pwrite pwrite64 readv writev open open64 openat close lseek lseek64 "
     "fsync fdatasync send sendto sendmsg recv recvfrom recvmsg fopen fopen64 fclose fflush fread "
     "fwrite fseek fgets fputs puts fgetc getc getchar fputc putc putchar getline getdelim printf "
     "fprintf vprintf vfprintf scanf fscanf vfscanf printf_chk fprintf_chk file_xsputn new_file_* "
     "new_do_write std::ostream::* std::istream::* std::basic_ostream* std::basic_istream* "
     "std::basic_filebuf* std::__ostream_insert* std::endl* std::getline* std::io::* "
     "gfortran_st_*"},
    {CAUSE_INSTRUMENTATION, false, "mcount mcount_internal moncount profil_counter"},
    {CAUSE_START_UP, false,
     "dl_start* dl_sysdep_start dl_main dl_relocate_object dl_lookup_symbol_x do_lookup_x "
     "check_match dl_fixup dl_runtime_resolve* dl_map_object* tunables_init"},
    {CAUSE_LIBRARY, false,
     "std::* gnu_cxx::* start start_main start_call_main start_thread memcpy* memmove* memset* "
     "memcmp* strlen* strcmp*"},
    {CAUSE_IO, true, "ksys_read ksys_write vfs_read vfs_write"},
    {CAUSE_PAGE_FAULTS, true,
     "asm_exc_page_fault exc_page_fault page_fault do_page_fault do_user_addr_fault "
     "handle_mm_fault do_mem_abort"},
    {CAUSE_START_UP, true, "do_exit do_execveat_common bprm_execve load_elf_binary"},
    {CAUSE_KERNEL, true, "entry_SYSCALL_64* do_syscall_64 el0_svc"},
};

struct pattern {
    struct span text;
    bool is_prefix;
    const struct known_names *group;
};

ARRAY_TYPE(patterns, struct pattern);

static struct patterns split_patterns(void)
{
    struct patterns patterns = {0};
    for (size_t i = 0; i < COUNT_OF(known_names); i++) {
        for (struct span rest = span_of(known_names[i].names); rest.size;) {
            struct pattern pattern = {.text = span_take_word(&rest), .group = &known_names[i]};
            pattern.is_prefix = span_take_suffix(&pattern.text, "*");
            ARRAY_PUSH(patterns, pattern);
        }
    }
    return patterns;
}

/* glibc has many names for one function: __GI___libc_write, _IO_fflush, __isoc99_scanf, cfree. */
static struct span bare_name(struct arena *arena, const char *raw)
{
    static const char *const prefixes[] = {"_", "GI_", "libc_", "IO_", "isoc99_", "isoc23_"};
    const char *name = name_readable(arena, raw);
    if (strcmp(name, "(below main)") == 0)
        return SPAN("start");
    struct span bare = span_of(strpbrk(name, " (.@<") ? name_stem(arena, name) : name);
    if (span_take(&bare, "operator "))
        return span_of(arena_printf(arena, "operator_%.*s", SPAN_ARG(bare)));
    for (size_t i = 0; i < COUNT_OF(prefixes);)
        i = span_take(&bare, prefixes[i]) ? 0 : i + 1;
    span_take_suffix(&bare, "_unlocked");
    return span_is(bare, "cfree") ? SPAN("free") : bare;
}

static const struct known_names *match(const struct patterns *patterns, struct span name)
{
    ARRAY_EACH (pattern, *patterns)
        if (name.size && name.at[0] == pattern->text.at[0] &&
            span_equal(pattern->is_prefix ? span_head(name, pattern->text.size) : name,
                       pattern->text))
            return pattern->group;
    return NULL;
}

struct sorter {
    struct patterns patterns;
    struct strings bare_names;
    struct arena arena;
};

/* Sets the function's alias too. */
static enum cause cause_of(struct causes *causes, struct sorter *sorter, uint32_t id)
{
    const struct tally *tally = causes->tally;
    const struct tally_function *function = &tally->functions.at[id];
    causes->aliases[id] = NO_ID;
    const char *object = tally->objects.at[function->object].path;
    struct span object_name = span_of(path_basename(object));
    enum owner owner =
        ownership_of_code(function->name, tally->files.at[function->file].source, object);
    bool in_kernel = owner == OWNER_KERNEL, in_system = owner == OWNER_LIBRARY;
    if (owner == OWNER_USER)
        return CAUSE_OWN;
    if (span_starts(object_name, "ld-linux") || span_starts(object_name, "ld-2."))
        return CAUSE_START_UP;
    if (name_is_missing(function->name))
        return in_kernel ? CAUSE_KERNEL : CAUSE_NO_SYMBOLS;
    struct span name = bare_name(&sorter->arena, function->raw_name);
    if (in_system)
        causes->aliases[id] = strings_id(&sorter->bare_names, name);
    const struct known_names *known = match(&sorter->patterns, name);
    if (known && (known->in_kernel == in_kernel || !*object))
        return known->cause;
    return in_kernel ? CAUSE_KERNEL : in_system ? CAUSE_LIBRARY : CAUSE_OWN;
}

struct causes causes_of(const struct tally *tally)
{
    struct causes causes = {
        .tally = tally,
        .of = memory_zeroed(tally->functions.count, sizeof *causes.of),
        .aliases = memory_zeroed(tally->functions.count, sizeof *causes.aliases),
        .system_files = memory_zeroed(tally->files.count, sizeof *causes.system_files),
    };
    for (uint32_t id = 1; id < tally->files.count; id++)
        causes.system_files[id] = ownership_is_library_file(tally->files.at[id].source);
    struct sorter sorter = {.patterns = split_patterns()};
    for (uint32_t id = 0; id < tally->functions.count; id++)
        causes.of[id] = cause_of(&causes, &sorter, id);
    ARRAY_EACH (part, tally->parts)
        for (uint32_t id = 1; id < part->profile->functions.count; id++)
            if (part->profile->functions.at[id].declared_library &&
                causes.of[part->functions[id]] == CAUSE_OWN)
                causes.of[part->functions[id]] = CAUSE_LIBRARY;
    arena_free(&sorter.arena);
    strings_free(&sorter.bare_names);
    free(sorter.patterns.at);
    return causes;
}

void causes_free(struct causes *causes)
{
    free(causes->of);
    free(causes->aliases);
    free(causes->system_files);
}
