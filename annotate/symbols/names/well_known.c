#include "annotate/symbols/names/well_known.h"

#include "annotate/symbols/names/demangle.h"
#include "annotate/symbols/names/spelling.h"

/* Names as well_known_bare leaves them. A star stands for any ending. */
static const struct name_group {
    enum cause cause;
    bool in_kernel;
    const char *names;
} groups[] = {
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

struct known_name {
    struct span text;
    bool is_prefix;
    const struct name_group *group;
};

static void split_groups(struct well_known *known)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (struct span rest = span_of(groups[i].names); rest.size;) {
            struct known_name name = {.text = span_take_word(&rest), .group = &groups[i]};
            name.is_prefix = span_take_suffix(&name.text, "*");
            ARRAY_PUSH(known->names, name);
        }
    }
}

struct span well_known_bare(struct well_known *known, const char *raw_name)
{
    struct arena *arena = &known->arena;
    static const char *const prefixes[] = {"_", "GI_", "libc_", "IO_", "isoc99_", "isoc23_"};
    const char *name = name_readable(arena, raw_name);
    if (strcmp(name, "(below main)") == 0)
        return SPAN("start");
    struct span bare = span_of(strpbrk(name, " (.@<") ? name_stem(arena, name) : name);
    if (span_take(&bare, "operator "))
        return span_of(arena_printf(arena, "operator_%.*s", SPAN_ARG(bare)));
    for (size_t i = 0; i < COUNT_OF(prefixes);)
        i = span_take(&bare, prefixes[i]) ? 0 : i + 1;
    span_take_suffix(&bare, "_[k]");
    span_take_suffix(&bare, "_unlocked");
    return span_is(bare, "cfree") ? SPAN("free") : bare;
}

enum cause well_known_cause(struct well_known *known, struct span bare, bool in_kernel,
                            const char *object)
{
    if (!known->names.count)
        split_groups(known);
    ARRAY_EACH (name, known->names)
        if (bare.size && bare.at[0] == name->text.at[0] &&
            span_equal(name->is_prefix ? span_head(bare, name->text.size) : bare, name->text))
            return name->group->in_kernel == in_kernel || !*object ? name->group->cause : CAUSE_OWN;
    return CAUSE_OWN;
}

void well_known_free(struct well_known *known)
{
    free(known->names.at);
    arena_free(&known->arena);
}
