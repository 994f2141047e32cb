/* cachegrind.c: the files of cachegrind, cg_merge and cg_diff.
 *
 * They list a function once under each file that has some of its code, inlined code included, and
 * do not say which file is its own. Each such piece is read as a function; then they are joined. */
#include "parsers/formats/valgrind/cachegrind.h"

#include "parsers/base/path.h"
#include "parsers/formats/valgrind/body.h"
#include "parsers/model/ownership.h"
#include "parsers/text/words.h"

/* How likely a file is to be where a function was defined, the least first. */
enum standing {
    STANDING_LIBRARY,
    STANDING_INCLUDED, /* A header; or any source of a language that inlines across files. */
    STANDING_COMPILED, /* Compiled on its own, so its static functions are its own. */
};

struct piece {
    const char *name;
    enum standing standing;
    uint32_t lines;
    const char *path;
    uint32_t function;
};

static enum standing standing_of(const char *path)
{
    struct span extension = span_of(strrchr(path_basename(path), '.'));
    if (words_is_listed(extension, ".c|.cc|.cpp|.cxx|.c++|.cp|.m|.mm|.s|.asm|.f|.f90|.pas|.pp"))
        return STANDING_COMPILED;
    return ownership_is_library_path(path) ? STANDING_LIBRARY : STANDING_INCLUDED;
}

/* By name, and then the likeliest home first. */
static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    if (a->name != b->name)
        return strcmp(a->name, b->name);
    if (a->standing != b->standing)
        return ORDER(b->standing, a->standing);
    return a->lines != b->lines ? ORDER(b->lines, a->lines) : strcmp(a->path, b->path);
}

/* Of `count` pieces of one name. Where several compiled files have the name, nothing tells whose
 * the inlined code is, so that becomes one more function. */
static void choose_homes(const struct piece *pieces, uint32_t count, uint32_t *homes)
{
    uint32_t compiled = 0;
    while (compiled < count && pieces[compiled].standing == STANDING_COMPILED)
        compiled++;
    uint32_t home = compiled > 1 ? compiled : 0;
    for (uint32_t i = home; i < count; i++)
        homes[pieces[i].function] = pieces[home].function;
}

/* For each function, the one that it is a piece of. The caller frees the array. */
static uint32_t *find_homes(const struct profile *profile, const struct id_list *lines)
{
    uint32_t *homes = memory_zeroed(profile->functions.count, sizeof *homes);
    ARRAY(struct piece) pieces = {0};
    for (uint32_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.at[i];
        const char *path = profile->files.at[function->file].path;
        homes[i] = i;
        if (function->file != UNKNOWN && i < lines->count && strcmp(function->name, "???") != 0)
            ARRAY_PUSH(pieces,
                       (struct piece){function->name, standing_of(path), lines->at[i], path, i});
    }
    ARRAY_SORT(pieces, compare_pieces);
    for (uint32_t first = 0, end = 0; first < pieces.count; first = end) {
        while (end < pieces.count && pieces.at[end].name == pieces.at[first].name)
            end++;
        choose_homes(pieces.at + first, end - first, homes);
    }
    free(pieces.at);
    return homes;
}

/* Builds the functions again from the homes alone, so that no empty piece is left as a row. */
static void join_pieces(struct profile *profile, const struct id_list *lines)
{
    uint32_t *homes = find_homes(profile, lines);
    uint32_t count = profile->functions.count;
    uint32_t *new_ids = memory_zeroed(count, sizeof *new_ids);
    profile->functions.count = 0;
    index_free(&profile->index.functions);
    for (uint32_t i = 0; i < count; i++)
        if (homes[i] == i)
            new_ids[i] = build_function_from(profile, profile->functions.at[i]);
    ARRAY_EACH (location, profile->locations)
        location->function = new_ids[homes[location->function]];
    ARRAY_EACH (arc, profile->arcs)
        arc->callee = new_ids[homes[arc->callee]];
    free(new_ids);
    free(homes);
}

bool cachegrind_read(struct reading *reading)
{
    struct id_list lines = {0};
    bool ok = valgrind_read_counting(reading, &lines);
    if (ok)
        join_pieces(reading->profile, &lines);
    free(lines.at);
    return ok;
}
