/* Whether a file's lines can be matched by their text, by their numbers, or not at all. */
#include "annotate/analysis/diff/match_sources.h"

#include "annotate/source/finder/staleness.h"

#include <math.h>

/* How often two recordings of one program may seem to be of an edited one. */
#define FALSE_SIGN_CHANCE 1e-3

static bool has_text(const struct compared_file *file, enum side side)
{
    const struct source_file *source = file->source[side];
    return source && staleness_is_trusted(source) && !file->refuted[side];
}

static bool is_refuted(const struct compared_file *file)
{
    return file->refuted[SIDE_OLD] || file->refuted[SIDE_NEW];
}

static bool any_text(const struct comparison *comparison, enum side side)
{
    ARRAY_EACH (file, comparison->files)
        if (has_text(file, side))
            return true;
    return false;
}

/* A file that only one side has is set against nothing, if the other side came with sources. */
static void map_texts(struct comparison *comparison)
{
    AUTO_FREE bool *has_cost = memory_zeroed(comparison->files.count, sizeof *has_cost);
    ARRAY_EACH (cell, comparison->cells)
        has_cost[cell->file] |= cell->number != 0;
    bool came_with_sources[] = {any_text(comparison, SIDE_OLD), any_text(comparison, SIDE_NEW)};
    for (uint32_t id = 0; id < comparison->files.count; id++) {
        struct compared_file *file = &comparison->files.at[id];
        struct span texts[SIDES];
        bool wanted = has_cost[id] ||
                      (has_text(file, SIDE_OLD) && has_text(file, SIDE_NEW) &&
                       !span_equal(file->source[SIDE_OLD]->text, file->source[SIDE_NEW]->text));
        bool usable = wanted;
        for (enum side side = 0; side < SIDES; side++) {
            usable &= file->source[side] ? has_text(file, side) : came_with_sources[side];
            texts[side] = has_text(file, side) ? file->source[side]->text : SPAN("");
            if (wanted && has_text(file, side))
                file->text[side] = text_lines_of(file->source[side]);
        }
        if (usable)
            file->map = linemap_new(texts[SIDE_OLD], texts[SIDE_NEW]);
    }
}

/* Cost beyond the end of a text, or on many lines without code, shows that it is another text. */
static void refute_by_lines(struct comparison *comparison, enum side side)
{
    AUTO_FREE struct staleness_lines *counts =
        memory_zeroed(comparison->files.count, sizeof *counts);
    ARRAY_EACH (cell, comparison->cells) {
        struct compared_file *file = &comparison->files.at[cell->file];
        struct span text;
        if (!file->map || !cell->number || !cell->has_cost[side])
            continue;
        if (comparison_text(file, side, cell->number, &text))
            staleness_add_line(&counts[cell->file], text);
        else
            file->refuted[side] = true;
    }
    /* A line table's text is part of the measurement. */
    if (!profile_has(comparison_profile(comparison, side), TRAIT_QUOTES_SOURCE))
        for (uint32_t id = 0; id < comparison->files.count; id++)
            if (staleness_refutes(counts[id]))
                comparison->files.at[id].refuted[side] = true;
}

/* The next cell from `at` on that has a line with cost on the side, or the run's count. */
static uint32_t next_line(struct cell_run run, enum side side, uint32_t at)
{
    while (at < run.count && !(run.at[at].has_cost[side] && run.at[at].number))
        at++;
    return at;
}

/* Whether the same pattern of unedited lines has cost on both sides, and yet the texts take each
 * old line to another place than the profiles do. */
static bool is_misplaced(const struct compared_file *file, struct cell_run run)
{
    int64_t shift =
        (int64_t)cell_run_range(run, SIDE_NEW).first - cell_run_range(run, SIDE_OLD).first;
    for (uint32_t before = 0, after = 0, lines = 0;; before++, after++, lines++) {
        before = next_line(run, SIDE_OLD, before);
        after = next_line(run, SIDE_NEW, after);
        if (before == run.count || after == run.count)
            return before == after && lines > 2;
        const struct line_pair *from = comparison_pair(file, SIDE_OLD, run.at[before].number);
        const struct line_pair *to = comparison_pair(file, SIDE_NEW, run.at[after].number);
        if (run.at[before].number + shift != run.at[after].number || from == to ||
            from->status != CODE_SAME || to->status != CODE_SAME)
            return false;
    }
}

/* Of two equal texts the old one is to blame, as it is easily mistaken for the new. Otherwise it
 * may be either. */
static void refute_by_functions(struct comparison *comparison)
{
    if (comparison->metric->sampled ||
        profile_has(comparison_profile(comparison, SIDE_OLD), TRAIT_QUOTES_SOURCE))
        return;
    for (uint32_t first = 0; first < comparison->cells.count;) {
        struct cell_run run = cell_run_at(comparison, first);
        struct compared_file *file = &comparison->files.at[run.at->file];
        if (file->map && !is_refuted(file) &&
            comparison->functions.at[run.at->function].file == run.at->file &&
            is_misplaced(file, run)) {
            file->refuted[SIDE_OLD] = true;
            file->refuted[SIDE_NEW] = file->map->edited;
        }
        first += run.count;
    }
}

static const char *build_id(const struct comparison *comparison, enum side side, uint32_t function)
{
    const struct function *own = comparison->functions.at[function].function[side];
    return own ? comparison->pools[side].all->objects.at[own->object].build_id : "";
}

/* The chance that a sample belongs to the old run. A busy machine moves it far from a half. */
static double old_share_of_samples(const struct comparison *comparison)
{
    struct change total = {0};
    ARRAY_EACH (cell, comparison->cells)
        diff_add_change(&total, &cell->change);
    double samples = total.samples[SIDE_OLD] + total.samples[SIDE_NEW];
    return samples > 0 ? total.samples[SIDE_OLD] / samples : 0;
}

/* Whether one line, or every line of the run, has cost on one side alone. Samples can fall so by
 * chance, and any line of the profile may raise the alarm, so they all share one allowance. */
static bool is_on_other_lines(const struct comparison *comparison, struct cell_run run,
                              double old_share)
{
    double allowed = FALSE_SIGN_CHANCE / comparison->cells.count, all_apart = 1;
    bool shares_line = false;
    for (const struct comparison_cell *cell = run.at; cell < run.at + run.count; cell++) {
        bool shared = cell->has_cost[SIDE_OLD] && cell->has_cost[SIDE_NEW];
        shares_line |= cell->number && shared;
        if (!cell->number || shared)
            continue;
        double samples = cell->change.samples[SIDE_OLD] + cell->change.samples[SIDE_NEW];
        double all_old = pow(old_share, samples), all_new = pow(1 - old_share, samples);
        if (!comparison->metric->tested || (cell->has_cost[SIDE_OLD] ? all_old : all_new) < allowed)
            return true;
        all_apart *= fmin(all_old + all_new, 1);
    }
    return !shares_line && all_apart < allowed;
}

/* What in the two profiles suggests that the run's lines were edited, or NULL. */
static const char *sign_in(struct comparison *comparison, struct cell_run run, double old_share)
{
    const char *name = comparison->functions.at[run.at->function].name;
    const char *before = build_id(comparison, SIDE_OLD, run.at->function);
    const char *after = build_id(comparison, SIDE_NEW, run.at->function);
    if (*before && *after)
        return strcmp(before, after) != 0 ? "the program was rebuilt" : NULL;

    if (!is_on_other_lines(comparison, run, old_share))
        return NULL;
    return arena_printf(&comparison->arena, "the cost of %s is on other lines",
                        *name ? name : "the file");
}

static void find_signs(struct comparison *comparison, const struct string_list *touched)
{
    double old_share = old_share_of_samples(comparison);
    struct strings paths = {0};
    for (uint32_t i = 0; touched && i < touched->count; i++)
        strings_id(&paths, span_of(touched->at[i]));
    for (uint32_t first = 0; first < comparison->cells.count;) {
        struct cell_run run = cell_run_at(comparison, first);
        struct compared_file *file = &comparison->files.at[run.at->file];
        first += run.count;
        if (file->map || file->sign || !run.at[run.count - 1].number)
            continue;
        file->sign = sign_in(comparison, run, old_share);
        if (!file->sign && strings_find(&paths, span_of(comparison_path(file))) != NO_ID)
            file->sign = "it was written after the old run";
    }
    strings_free(&paths);
    ARRAY_EACH (file, comparison->files)
        if (!file->map && !file->sign && file->source[SIDE_OLD] && file->source[SIDE_NEW] &&
            file->source[SIDE_OLD]->state == SOURCE_FOUND &&
            file->source[SIDE_NEW]->state == SOURCE_FOUND &&
            !span_equal(file->source[SIDE_OLD]->text, file->source[SIDE_NEW]->text))
            file->sign = "its two texts differ";
}

/* One edit makes every file suspect, as another may have left no sign. A library's lines differ
 * with its input, though, so where the program's own sources are at hand only they count. */
static bool program_was_edited(const struct comparison *comparison)
{
    bool any_source = false, any_sign = false;
    ARRAY_EACH (file, comparison->files) {
        bool is_own = false;
        for (enum side side = 0; side < SIDES; side++)
            is_own |= file->source[side] && file->source[side]->state == SOURCE_FOUND;
        if (file->map ? file->map->edited : file->sign && is_own)
            return true;
        any_source |= is_own;
        any_sign |= file->sign != NULL;
    }
    return any_sign && !any_source;
}

void match_sources(struct comparison *comparison, const struct string_list *touched)
{
    map_texts(comparison);
    refute_by_lines(comparison, SIDE_OLD);
    refute_by_lines(comparison, SIDE_NEW);
    refute_by_functions(comparison);
    ARRAY_EACH (file, comparison->files)
        if (is_refuted(file)) {
            linemap_free(file->map);
            file->map = NULL;
        }
    find_signs(comparison, touched);
    bool edited = program_was_edited(comparison);
    ARRAY_EACH (file, comparison->files)
        if (file->map)
            file->matching = LINES_BY_TEXT;
        else if (!edited && !file->sign)
            file->matching = LINES_BY_NUMBER;
}
