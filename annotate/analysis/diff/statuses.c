/* Whether the code of a function changed. A profile does not say where a function ends, so its code
 * is taken to be its lines with cost and the indented lines between them. */
#include "annotate/analysis/diff/statuses.h"

#include "annotate/source/linemap/likeness.h"
#include "annotate/symbols/names/spelling.h"

enum {
    LONGEST_STRETCH = 200, /* Of lines without cost inside a function. */
};

static bool is_outside_functions(struct span line)
{
    return line.size && !is_blank(line.at[0]) && line.at[0] != '{' && line.at[0] != '#';
}

/* Whether a line was edited, put in or reordered between two lines that are themselves the same. */
static bool stretch_changed(const struct compared_file *file, enum side side, uint32_t first,
                            uint32_t last)
{
    if (last - first > LONGEST_STRETCH)
        return false;
    bool changed = false;
    uint32_t previous = 0;
    for (uint32_t line = first; line <= last; line++) {
        struct span text;
        comparison_text(file, side, line, &text);
        if (line > first && line < last && is_outside_functions(text))
            return false;
        const struct line_pair *pair = comparison_pair(file, side, line);
        uint32_t partner = side == SIDE_OLD ? pair->new_line : pair->old_line;
        if (!span_trim(text).size)
            continue;
        changed |= pair->status != CODE_SAME || partner < previous;
        previous = partner;
    }
    return changed;
}

static bool text_changed(const struct compared_file *file, struct cell_run run, enum side side)
{
    uint32_t previous = 0;
    for (const struct comparison_cell *cell = run.at; cell < run.at + run.count; cell++) {
        if (!cell->number || !cell->has_cost[side])
            continue;
        if (comparison_pair(file, side, cell->number)->status != CODE_SAME ||
            (previous && stretch_changed(file, side, previous, cell->number)))
            return true;
        previous = cell->number;
    }
    return false;
}

static bool run_changed(const struct comparison *comparison, struct cell_run run)
{
    const struct compared_file *file = &comparison->files.at[run.at->file];
    if (file->map)
        return file->map->edited &&
               (text_changed(file, run, SIDE_OLD) || text_changed(file, run, SIDE_NEW));
    /* Without texts, exact counts still show a function of an edited file that grew or shrank. */
    struct line_range before = cell_run_range(run, SIDE_OLD), after = cell_run_range(run, SIDE_NEW);
    return file->sign && !comparison->metric->sampled && before.first && after.first &&
           comparison->functions.at[run.at->function].file == run.at->file &&
           before.last - before.first != after.last - after.first;
}

static void add_words(struct strings *words, struct span text)
{
    while (text.size) {
        size_t size = 0;
        while (size < text.size && is_word_character(text.at[size]))
            size++;
        if (size)
            strings_id(words, span_head(text, size));
        text = span_from(text, size + 1);
    }
}

/* "add" for "app::Counter::add<int>". */
static struct span last_word(const char *stem)
{
    const char *colon = strrchr(stem, ':'), *own = colon ? colon + 1 : stem;
    struct span name = span_head(span_of(own), strcspn(own, "<"));
    size_t start = name.size;
    while (start && is_word_character(name.at[start - 1]))
        start--;
    return span_from(name, start);
}

static bool same_build_ran(const struct comparison *comparison,
                           const struct compared_function *function, enum side side)
{
    const char *build_id =
        comparison->pools[!side].all->objects.at[function->function[!side]->object].build_id;
    ARRAY_EACH (object, comparison->pools[side].all->objects)
        if (*build_id && strcmp(object->build_id, build_id) == 0)
            return true;
    return false;
}

/* A function may be missing from a profile only because it was inlined, idle or never sampled.
 * `words` has those of each file on that side, from when they are first needed. */
static bool exists_on(struct comparison *comparison, const struct compared_function *function,
                      enum side side, struct strings *words)
{
    const struct compared_file *file = &comparison->files.at[function->file];
    if (function->function[side] || !*function->name || same_build_ran(comparison, function, side))
        return true;
    if (!file->map || !file->source[side])
        return false;
    if (!file->map->edited)
        return true;
    if (!words[function->file].texts.count)
        add_words(&words[function->file], file->source[side]->text);
    struct span name = last_word(name_stem(&comparison->arena, function->name));
    return strings_find(&words[function->file], name) != NO_ID;
}

static void mark_missing(struct comparison *comparison, enum side side, enum code_status status)
{
    AUTO_FREE struct strings *words = memory_zeroed(comparison->files.count, sizeof *words);
    ARRAY_EACH (function, comparison->functions)
        if (!exists_on(comparison, function, side, words))
            function->status = status;
    for (uint32_t file = 0; file < comparison->files.count; file++)
        strings_free(&words[file]);
}

void statuses_describe(struct comparison *comparison)
{
    for (uint32_t first = 0; first < comparison->cells.count;) {
        struct cell_run run = cell_run_at(comparison, first);
        if (run_changed(comparison, run))
            comparison->functions.at[run.at->function].status = CODE_CHANGED;
        first += run.count;
    }
    mark_missing(comparison, SIDE_OLD, CODE_ADDED);
    mark_missing(comparison, SIDE_NEW, CODE_REMOVED);
}
