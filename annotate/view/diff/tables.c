#include "annotate/view/diff/tables.h"

#include "annotate/analysis/diff/fairness.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"

#include <math.h>

enum {
    MOST_NOISE_ROWS = 5,
    FIGURES_WIDTH = 50, /* About what the columns before the names take. */
    LEAST_TEXT_WIDTH = 44,
    LONGEST_FACT = 200,
};

struct wording diff_wording(const struct diff_view *view, struct arena *arena)
{
    return (struct wording){arena, view->diff->comparison, view->diff->chosen.at[0].metric,
                            view->look, view->raw_names};
}

static void add_headline(struct value *to, const struct wording *wording)
{
    static const char *const words[] = {"No change", "Better", "Worse", "Within noise"};
    const struct metric *metric = wording->metric;
    const struct change *total = &metric->total;
    diff_add_verdict(to, total->verdict);
    value_add_text(to, "word", words[total->verdict]);
    value_add_bool(to, "same", total->verdict == VERDICT_SAME);
    value_add_text(to, "tool", metric->producer->name);
    value_add_text(to, "event", diff_with_unit(wording, metric->name));
    value_add_text(to, "old", diff_cost_words(wording, total->cost[SIDE_OLD]));
    value_add_text(to, "new", diff_cost_words(wording, total->cost[SIDE_NEW]));
    value_add_text(to, "delta", diff_delta_words(wording, diff_delta(total)));
    value_add_text(to, "ratio", diff_ratio_words(wording->arena, total));
    bool counts_itself = strcmp(metric->name, "samples") == 0;
    if (metric->tested && !counts_itself)
        value_add_printf(
            to, "samples", "%s and %s",
            number_count(wording->arena, llround(total->samples[SIDE_OLD])),
            number_counted(wording->arena, llround(total->samples[SIDE_NEW]), "sample"));
    else
        value_add_null(to, "samples");
}

static void add_fact(struct value *to, const char *key, const char *text)
{
    value_add_text(to, key, wording_clipped(value_arena(to), span_of(text), LONGEST_FACT));
}

static void add_side(struct value *list, const struct diff_view *view, enum side side)
{
    const struct study *study = view->diff->studies[side];
    const struct provenance *noted = &study->provenance;
    const struct profile *profile = view->diff->chosen.at[0].metric->side[side].profile;
    struct value *to = value_add_object(list, NULL);
    value_add_text(to, "side", side == SIDE_OLD ? "old" : "new");
    add_fact(to, "name", noted->label ? noted->label : view->names[side]);
    const char *command = noted->command ? noted->command : profile_fact(profile, FACT_COMMAND);
    add_fact(to, "command", fairness_command(command));
    add_fact(to, "date", noted->date);
    value_add_printf(to, "commit", "%.12s%s", noted->commit ? noted->commit : "",
                     noted->commit && noted->dirty ? " (edited)" : "");
    wording_add_damage(to, study);
}

static void add_figure_columns(struct grid *grid)
{
    static const char *const titles[] = {"old", "new", "change", "%"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_column(grid, "", titles[i], ALIGN_RIGHT);
    grid_column(grid, "", "verdict", ALIGN_LEFT);
}

static const char *cost_cell(const struct wording *wording, int64_t cost)
{
    return cost ? diff_cost_words(wording, cost) : ".";
}

static struct value *add_figure_cells(struct grid *grid, const struct wording *wording,
                                      const struct change *change)
{
    const struct metric *metric = wording->metric;
    bool shared = metric_is_shared(metric);
    struct value *row = grid_row(grid);
    diff_add_verdict(row, shared ? change->verdict : VERDICT_SAME);
    for (enum side side = 0; side < SIDES; side++)
        grid_cell(grid,
                  metric->side[side].counted ? cost_cell(wording, change->cost[side]) : "n/a");
    grid_cell(grid, shared ? diff_delta_words(wording, diff_delta(change)) : NULL);
    grid_cell(grid, shared ? diff_ratio_words(wording->arena, change) : NULL);
    grid_cell(grid, shared ? diff_verdict_name(change->verdict) : NULL);
    return row;
}

static void add_link(struct value *row, const char *anchor, int64_t bar)
{
    value_add_text(row, "anchor", anchor);
    value_add_int(row, "bar", bar);
}

static bool total_is_shown(const struct diff_view *view, const struct metric *metric)
{
    if (view->by == DIFF_BY_TOTAL || run_diff_has_chosen(view->diff, metric))
        return true;
    return view->diff->chosen.count == 1 && metric_is_shared(metric) &&
           costs_any(metric->total.cost, SIDES);
}

static void add_totals(struct value *to, const struct diff_view *view, struct wording wording)
{
    const struct metrics *metrics = &view->diff->metrics;
    if (view->by != DIFF_BY_TOTAL && metrics->count == 1) {
        value_add_null(to, "totals");
        return;
    }
    struct grid *grid = grid_new(value_add_object(to, "totals"));
    add_figure_columns(grid);
    grid_column(grid, "", "event", ALIGN_LEFT);
    ARRAY_EACH (metric, *metrics) {
        if (!total_is_shown(view, metric))
            continue;
        wording.metric = metric;
        add_link(add_figure_cells(grid, &wording, &metric->total), NULL, 0);
        grid_cell(grid,
                  diff_with_unit(&wording, diff_metric_words(wording.arena, metrics, metric)));
    }
    grid_finish(grid);
}

static size_t text_room(struct look look)
{
    return look.width ? MAX(look.width, FIGURES_WIDTH + LEAST_TEXT_WIDTH) - FIGURES_WIDTH : 0;
}

/* The folders go first, so that the file's name and the line stay. */
static const char *place_within(struct arena *arena, const char *place, size_t width)
{
    for (const char *slash; width && strlen(place) > width && (slash = strchr(place, '/'));)
        place = slash + 1;
    return wording_clipped(arena, span_of(place), width);
}

static void add_function_cells(struct grid *grid, const struct wording *wording,
                               const struct mover *mover)
{
    size_t room = text_room(wording->look);
    const char *file = diff_file_words(&wording->comparison->files.at[mover->file]);
    grid_cell(grid, diff_function_words(wording, mover->function, room * 3 / 5));
    file = place_within(wording->arena, file, room * 2 / 5);
    if (mover->status != CODE_SAME)
        file = arena_printf(wording->arena, "%s%s(%s)", file, *file ? " " : "",
                            linemap_status_name(mover->status));
    grid_cell(grid, file);
}

static void add_line_cells(struct grid *grid, const struct wording *wording,
                           const struct mover *mover)
{
    static const char *const marks[] = {"", "~ ", "+ ", "- "};
    struct arena *arena = wording->arena;
    size_t room = text_room(wording->look);
    bool has_line = mover->line[SIDE_OLD] || mover->line[SIDE_NEW];
    bool beside_lines = !has_line && wording->comparison->files.at[mover->file].map;
    struct span text = diff_source_words(wording, mover, SIDE_NEW);
    text = text.size ? text : diff_source_words(wording, mover, SIDE_OLD);
    const char *source = arena_printf(arena, "%s%.*s", marks[mover->status], SPAN_ARG(text));
    if (!text.size && *mover->name)
        source = arena_printf(arena, "(%sin %s)", beside_lines ? "other code " : "",
                              diff_function_words(wording, mover->function, room / 2));
    else if (!text.size)
        source = has_line ? "" : UNATTRIBUTED;
    const char *place = diff_place_words(wording, mover);
    grid_cell(grid, *place ? place_within(arena, place, room / 3) : "(no line)");
    grid_cell(grid, wording_clipped(arena, span_of(source), room * 2 / 3));
}

const char *diff_anchor(struct arena *arena, const struct diff_view *view, uint32_t file,
                        uint32_t old_line, uint32_t new_line)
{
    return arena_printf(arena, "%sf%u-%u-%u", span_of(view->anchor_prefix).at, file, old_line,
                        new_line);
}

static const char *anchor_of(const struct diff_view *view, struct arena *arena,
                             const struct mover *mover)
{
    const char *anchor =
        diff_anchor(arena, view, mover->file, mover->line[SIDE_OLD], mover->line[SIDE_NEW]);
    return view->anchors && strings_find(view->anchors, span_of(anchor)) != NO_ID ? anchor : NULL;
}

/* Every real change within the limit, and a taste of the noise. */
static uint32_t shown_count(const struct movers *movers, uint32_t limit)
{
    uint32_t count = 0;
    for (uint32_t noise = 0; count < movers->count; count++) {
        enum cost_verdict verdict = movers->at[count].change->verdict;
        noise += verdict == VERDICT_NOISE;
        if (limit && (count == limit || verdict == VERDICT_SAME || noise > MOST_NOISE_ROWS))
            break;
    }
    return count;
}

static void add_rest(struct grid *grid, const struct wording *wording, const struct movers *movers,
                     uint32_t shown, const char *noun)
{
    struct change rest = {0};
    uint32_t count = 0;
    bool all_same = true, any_real = false;
    for (uint32_t i = shown; i < movers->count; i++) {
        const struct change *change = movers->at[i].change;
        diff_add_change(&rest, change);
        count += costs_any(change->cost, SIDES);
        all_same &= change->verdict == VERDICT_SAME;
        any_real |= diff_is_real(change);
    }
    if (!count)
        return;
    metric_judge(wording->metric, &rest);
    add_link(add_figure_cells(grid, wording, &rest), NULL, 0);
    noun = arena_printf(wording->arena, "%s%s", shown ? "more " : "", noun);
    grid_cell(grid,
              arena_printf(wording->arena, "(%s)", number_counted(wording->arena, count, noun)));
    grid_cell(grid, all_same ? "(none changed)" : any_real ? NULL : "(none beyond noise)");
}

static void add_movers(struct value *to, const struct diff_view *view,
                       const struct wording *wording, enum mover_kind kind)
{
    const char *noun = kind == MOVER_LINE ? "line" : "function";
    AUTO_FREE struct movers movers =
        run_diff_movers(wording->comparison, &view->diff->chosen.at[0].changes, kind);
    struct grid *grid = grid_new(to);
    add_figure_columns(grid);
    grid_column(grid, "", noun, ALIGN_LEFT);
    grid_column(grid, "", kind == MOVER_LINE ? "source" : "file", ALIGN_LEFT);
    uint32_t shown = shown_count(&movers, view->limit);
    double largest = 1;
    for (uint32_t i = 0; i < shown; i++)
        largest = fmax(largest, fabs((double)diff_delta(movers.at[i].change)));
    for (uint32_t i = 0; i < shown; i++) {
        const struct mover *mover = &movers.at[i];
        if (!costs_any(mover->change->cost, SIDES))
            continue;
        add_link(add_figure_cells(grid, wording, mover->change),
                 anchor_of(view, wording->arena, mover),
                 llround(fabs((double)diff_delta(mover->change)) * 100 / largest));
        (kind == MOVER_LINE ? add_line_cells : add_function_cells)(grid, wording, mover);
    }
    add_rest(grid, wording, &movers, shown, noun);
    grid_finish(grid);
}

void diff_add_messages(struct value *to, const char *key, const struct diag *diag, uint32_t first,
                       enum severity severity)
{
    struct value *list = value_add_list(to, key);
    for (uint32_t i = first; i < diag->messages.count; i++)
        if (diag->messages.at[i].severity == severity)
            value_add_text(list, NULL, diag->messages.at[i].text);
}

void diff_tables(struct value *to, const struct diff_view *view)
{
    struct wording wording = diff_wording(view, value_arena(to));
    const struct comparison *comparison = view->by == DIFF_BY_TOTAL ? NULL : wording.comparison;
    add_headline(value_add_object(to, "headline"), &wording);
    struct value *sides = value_add_list(to, "sides");
    add_side(sides, view, SIDE_OLD);
    add_side(sides, view, SIDE_NEW);
    add_totals(to, view, wording);

    bool lines = comparison && comparison_has_lines(comparison) && diff_shows_lines(view);
    bool functions = comparison &&
                     (!lines || (view->by != DIFF_BY_LINE && comparison_has_functions(comparison)));
    if (functions)
        add_movers(value_add_object(to, "functions"), view, &wording, MOVER_FUNCTION);
    else
        value_add_null(to, "functions");
    if (lines)
        add_movers(value_add_object(to, "lines"), view, &wording, MOVER_LINE);
    else
        value_add_null(to, "lines");
}
