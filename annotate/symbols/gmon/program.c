#include "annotate/symbols/gmon/program.h"

#include "annotate/symbols/elf/call_sites.h"
#include "parsers/base/buffer.h"
#include "parsers/base/path.h"

#include <dirent.h>
#include <unistd.h>

/* glibc rounds the histogram's range outwards to a multiple of this. */
#define RANGE_STEP 4U

#define STRIPPED "it is stripped, and a gmon.out holds no names; link it without -s or strip"

static bool is_same_machine(const struct binary *binary, const struct gmon *gmon)
{
    const unsigned char *identity = binary->file.header.e_ident;
    unsigned address_size = identity[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    return (!gmon->address_size || gmon->address_size == address_size) &&
           gmon->big_endian == (identity[EI_DATA] == ELFDATA2MSB);
}

/* The usual range is the image up to the end of its code. monstartup() can choose a part of that.
 */
static bool has_range(const struct binary *binary, const struct gmon *gmon)
{
    if (!gmon->rate)
        return true;
    if (binary->code_end && gmon->low == binary->image_start)
        return gmon->high - binary->code_end < RANGE_STEP;
    ARRAY_EACH (segment, binary->segments)
        if (gmon->low >= binary->image_start && gmon->high > segment->address &&
            gmon->high - segment->address < segment->size + RANGE_STEP)
            return true;
    return false;
}

/* Each callee's address follows its call of mcount, or on some systems is its start. */
static bool has_callees(const struct binary *binary, const struct gmon *gmon)
{
    ARRAY_EACH (arc, gmon->arcs) {
        if (gmon->rate && (arc->to < gmon->low || arc->to >= gmon->high))
            continue; /* A library built with -pg. */
        const struct symbol *symbol = binary_symbol_at(binary, arc->to);
        if (!symbol && !binary->stripped)
            return false;
        if ((!symbol || symbol->address != arc->to) &&
            call_site_ending_at(binary, arc->to).kind == CALL_NONE)
            return false;
    }
    return true;
}

/* Why the binary cannot have written the file, or NULL. */
static const char *misfit(const struct binary *binary, const struct gmon *gmon)
{
    if (!is_same_machine(binary, gmon))
        return "it is for another kind of machine";
    if (!has_range(binary, gmon))
        return "its code does not match the range that was sampled";
    return has_callees(binary, gmon) ? NULL : "its functions do not match the recorded calls";
}

static void add_reason(struct buffer *reasons, const struct binary *binary, const char *reason)
{
    buffer_printf(reasons, "%s%s: %s", reasons->size ? "; " : "", binary->file.path, reason);
}

/* Of several that fit, the first with the most to tell. */
static struct binary *choose_named(struct symbols *symbols, const struct gmon *gmon,
                                   struct buffer *reasons)
{
    struct binary *best = NULL;
    ARRAY_EACH (entry, symbols->binaries) {
        if (!entry->named)
            continue;
        entry->wanted = true;
        const char *reason = misfit(entry->binary, gmon);
        if (reason || entry->binary->stripped)
            add_reason(reasons, entry->binary, reason ? reason : STRIPPED);
        else if (!best || (!binary_dwarf_file(best) && binary_dwarf_file(entry->binary)))
            best = entry->binary;
    }
    return best;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static struct string_list list_executables(const char *folder, struct arena *arena)
{
    struct string_list paths = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return paths;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        if (access(path, X_OK) == 0)
            ARRAY_PUSH(paths, path_normalise(arena, path));
    }
    closedir(listing);
    ARRAY_SORT(paths, compare_texts);
    return paths;
}

static bool is_copy(const struct binary *a, const struct binary *b)
{
    return elf_build_ids_agree(a->file.build_id, b->file.build_id) ||
           span_equal(a->file.bytes, b->file.bytes);
}

static struct binary *choose_beside(struct symbols *symbols, const struct gmon *gmon,
                                    const char *path, struct buffer *reasons)
{
    AUTO(arena) arena = {0};
    AUTO_FREE struct string_list paths = list_executables(path_folder(&arena, path), &arena);
    struct binary *chosen = NULL;
    bool ambiguous = false;
    for (uint32_t i = 0; i < paths.count && !ambiguous; i++) {
        const char *problem;
        struct binary *binary = binary_open(paths.at[i], &symbols->options.binaries, &problem);
        bool fits = binary && !misfit(binary, gmon);
        if (fits && binary->stripped) {
            add_reason(reasons, binary, STRIPPED);
        } else if (fits && !chosen) {
            chosen = binaries_open(symbols, paths.at[i], &problem);
        } else if (fits && !is_copy(binary, chosen)) {
            add_reason(reasons, binary,
                       arena_printf(&arena, "it fits, but so does %s", chosen->file.path));
            ambiguous = true;
        }
        binary_close(binary);
    }
    return ambiguous ? NULL : chosen;
}

struct binary *gmon_find_program(struct symbols *symbols, const struct gmon *gmon,
                                 const struct input *input, const char *path)
{
    AUTO(buffer) reasons = {0};
    struct binary *binary = choose_named(symbols, gmon, &reasons);
    if (!binary && strcmp(path, "-") != 0)
        binary = choose_beside(symbols, gmon, path, &reasons);
    if (binary)
        binaries_mark_used(symbols, binary);
    else
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0,
                    "a gmon.out needs the symbols of the program that wrote it (%s); give that "
                    "very build, made with -pg -g, with %s",
                    reasons.size ? buffer_string(&reasons) : "no executable beside it fits",
                    binaries_option(symbols));
    return binary;
}
