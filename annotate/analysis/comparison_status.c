/* Whether the code of a function changed. A profile does not say where a function ends, so its code
 * is taken to be its lines with cost and the indented lines between them. */
#include "annotate/analysis/comparison_steps.h"

#include "annotate/source/linemap_text.h"
#include "annotate/symbols/names.h"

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
        compared_text(file, side, line, &text);
        if (line > first && line < last && is_outside_functions(text))
            return false;
        const struct line_pair *pair = compared_pair(file, side, line);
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
        if (compared_pair(file, side, cell->number)->status != CODE_SAME ||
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

static bool text_has_name(struct span text, const char *stem)
{
    const char *colon = strrchr(stem, ':'), *name = colon ? colon + 1 : stem;
    size_t size = strcspn(name, "<");
    for (const char *at = text.at;
         size && (at = memmem(at, (size_t)(span_end(text) - at), name, size)); at += size)
        if ((at == text.at || !is_word_part(at[-1])) &&
            (at + size == span_end(text) || !is_word_part(at[size])))
            return true;
    return false;
}

/* A function may be missing from a profile only because it was inlined, idle or never sampled. */
static bool exists_on(struct comparison *comparison, const struct compared_function *function,
                      enum side side)
{
    const struct compared_file *file = &comparison->files.at[function->file];
    if (function->function[side] || !*function->name)
        return true;
    if (!file->map || !file->source[side])
        return false;
    return !file->map->edited ||
           text_has_name(file->source[side]->text, name_stem(&comparison->arena, function->name));
}

void comparison_describe_functions(struct comparison *comparison)
{
    for (uint32_t first = 0; first < comparison->cells.count;) {
        struct cell_run run = cell_run_at(comparison, first);
        if (run_changed(comparison, run))
            comparison->functions.at[run.at->function].status = CODE_CHANGED;
        first += run.count;
    }
    ARRAY_EACH (function, comparison->functions)
        if (!exists_on(comparison, function, SIDE_OLD))
            function->status = CODE_ADDED;
        else if (!exists_on(comparison, function, SIDE_NEW))
            function->status = CODE_REMOVED;
}
