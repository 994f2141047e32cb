#include "annotate/view/diff/tables.h"

#include "annotate/analysis/diff/fairness.h"
#include "annotate/analysis/diff/own_diff.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/diff/headline.h"
#include "annotate/view/words/numbers.h"
#include "parsers/model/ownership.h"

#include <math.h>

enum {
    MOST_NOISE_ROWS = 5,
    MOST_OWN_ROWS = 5,
    FIGURES_WIDTH = 50, /* About what the columns before the names take. */
    INTERVAL_WIDTH = 18,
    LEAST_TEXT_WIDTH = 44,
    LONGEST_FACT = 200,
};

static const double NOTABLE_NOISE = 0.01;       /* Of the total. */
static const double NOTABLE_LIBRARY_PART = 0.2; /* Of the real changes of all lines. */

struct wording diff_wording(const struct diff_view *view, struct arena *arena)
{
    return (struct wording){arena, view->diff->comparison, view->diff->chosen.at[0].metric,
                            view->look, view->raw_names};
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
    struct wording wording = diff_wording(view, value_arena(to));
    const struct metric_side *own = &wording.metric->side[side];
    if (own->lowest != own->highest)
        value_add_printf(to, "spread", "%u runs, from %s to %s", own->runs,
                         diff_cost_words(&wording, own->lowest),
                         diff_cost_words(&wording, own->highest));
    else
        value_add_null(to, "spread");
    wording_add_damage(to, study);
}

static bool shows_intervals(const struct metric *metric)
{
    return metric->total.low != metric->total.high;
}

static void add_figure_columns(struct grid *grid, bool intervals)
{
    static const char *const titles[] = {"old", "new", "change", "%"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_column(grid, "", titles[i], ALIGN_RIGHT);
    if (intervals)
        grid_column(grid, "", "interval", ALIGN_RIGHT);
    grid_column(grid, "", "verdict", ALIGN_LEFT);
}

static const char *cost_cell(const struct wording *wording, int64_t cost)
{
    return cost ? diff_cost_words(wording, cost) : ".";
}

static struct value *add_figure_cells(struct grid *grid, const struct wording *wording,
                                      const struct change *change, bool intervals)
{
    const struct metric *metric = wording->metric;
    enum cost_verdict verdict = diff_shown_verdict(change);
    bool shared = metric_is_shared(metric);
    struct value *row = grid_row(grid);
    diff_add_verdict(row, shared ? verdict : VERDICT_SAME);
    for (enum side side = 0; side < SIDES; side++)
        grid_cell(grid,
                  metric->side[side].counted ? cost_cell(wording, change->cost[side]) : "n/a");
    grid_cell(grid, shared ? diff_delta_words(wording, diff_delta(change)) : NULL);
    grid_cell(grid, shared ? diff_ratio_words(wording->arena, change) : NULL);
    if (intervals)
        grid_cell(grid, diff_interval_words(wording->arena, change));
    grid_cell(grid, shared ? diff_verdict_name(verdict) : NULL);
    return row;
}

static void add_link(struct value *row, const char *anchor, int64_t bar)
{
    value_add_text(row, "anchor", anchor);
    value_add_int(row, "bar", bar);
}

static bool total_is_shown(const struct diff_view *view, const struct metric *metric)
{
    if ((view->by == DIFF_BY_TOTAL && metric->kind == MEASURE_EVENT) ||
        run_diff_has_chosen(view->diff, metric))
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
    bool intervals = false;
    ARRAY_EACH (metric, *metrics)
        intervals |= total_is_shown(view, metric) && shows_intervals(metric);
    add_figure_columns(grid, intervals);
    grid_column(grid, "", "event", ALIGN_LEFT);
    ARRAY_EACH (metric, *metrics) {
        if (!total_is_shown(view, metric))
            continue;
        wording.metric = metric;
        add_link(add_figure_cells(grid, &wording, &metric->total, intervals), NULL, 0);
        grid_cell(grid,
                  diff_with_unit(&wording, diff_metric_words(wording.arena, metrics, metric)));
    }
    grid_finish(grid);
}

static size_t text_room(const struct wording *wording)
{
    size_t width = wording->look.width;
    size_t taken = FIGURES_WIDTH + (shows_intervals(wording->metric) ? INTERVAL_WIDTH : 0);
    return width ? MAX(width, taken + LEAST_TEXT_WIDTH) - taken : 0;
}

static void add_function_cells(struct grid *grid, const struct wording *wording,
                               const struct mover *mover)
{
    size_t room = text_room(wording);
    const char *file = diff_file_words(&wording->comparison->files.at[mover->file]);
    grid_cell(grid, diff_function_words(wording, mover->function, room * 3 / 5));
    file = diff_place_within(wording->arena, file, room * 2 / 5);
    const char *former = wording->comparison->functions.at[mover->function].former_name;
    if (former)
        file = arena_printf(wording->arena, "%s (was %s)", file,
                            wording_name(wording->arena, former, room * 2 / 5));
    else if (mover->status != CODE_SAME)
        file = arena_printf(wording->arena, "%s%s(%s)", file, *file ? " " : "",
                            linemap_status_name(mover->status));
    grid_cell(grid, file);
}

static void add_line_cells(struct grid *grid, const struct wording *wording,
                           const struct mover *mover)
{
    static const char *const marks[] = {"", "~ ", "+ ", "- "};
    struct arena *arena = wording->arena;
    size_t room = text_room(wording);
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
    grid_cell(grid, *place ? diff_place_within(arena, place, room / 3) : "(no line)");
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

/* Moves to the front every real change that matters, within the limit, and a taste of the noise.
 * Returns how many those are. */
static uint32_t choose_shown(struct movers *movers, const struct metric *metric, uint32_t limit)
{
    if (!limit)
        return movers->count;
    uint32_t count = 0, noise = 0;
    /* A change that is spread thinly still has its largest parts. */
    double least = INFINITY;
    if (movers->count && diff_is_real(&metric->total) && !verdicts_is_negligible(&metric->total))
        least = diff_size(movers->at->change) / 2;
    ARRAY_EACH (mover, *movers) {
        bool leads = diff_is_real(mover->change) && diff_size(mover->change) > least;
        if (count == limit || !(leads || verdicts_matters(metric, mover->change)) ||
            (mover->change->verdict == VERDICT_NOISE &&
             (!verdicts_exceeds_share(metric, mover->change, NOTABLE_NOISE) ||
              ++noise > MOST_NOISE_ROWS)))
            continue;
        struct mover chosen = *mover;
        *mover = movers->at[count];
        movers->at[count++] = chosen;
    }
    return count;
}

struct movers diff_shown_movers(const struct diff_view *view, enum mover_kind kind)
{
    const struct run_diff *diff = view->diff;
    struct movers movers = run_diff_movers(diff->comparison, &diff->chosen.at[0].changes, kind);
    movers.count = choose_shown(&movers, diff->chosen.at[0].metric, view->limit);
    return movers;
}

static void add_rest(struct grid *grid, const struct wording *wording, const struct movers *movers,
                     uint32_t shown, const char *noun)
{
    struct change rest = {0};
    uint32_t count = 0;
    bool all_same = true, any_real = false, any_matters = false;
    for (uint32_t i = shown; i < movers->count; i++) {
        const struct change *change = movers->at[i].change;
        diff_add_change(&rest, change);
        count += costs_any(change->cost, SIDES);
        all_same &= change->verdict == VERDICT_SAME;
        any_real |= diff_is_real(change);
        any_matters |= diff_is_real(change) && verdicts_matters(wording->metric, change);
    }
    if (!count)
        return;
    verdicts_judge(wording->metric, &rest);
    if (diff_is_real(&rest) && !verdicts_matters(wording->metric, &rest))
        rest.verdict = VERDICT_SAME;
    rest.has_interval = false; /* The sum of many is far too wide to be of use. */
    add_link(add_figure_cells(grid, wording, &rest, shows_intervals(wording->metric)), NULL, 0);
    noun = arena_printf(wording->arena, "%s%s", shown ? "more " : "", noun);
    grid_cell(grid,
              arena_printf(wording->arena, "(%s)", number_counted(wording->arena, count, noun)));
    grid_cell(grid, all_same      ? "(none changed)"
                    : !any_real   ? "(none beyond noise)"
                    : any_matters ? NULL
                                  : "(each too small to matter)");
}

static void add_movers(struct value *to, const struct diff_view *view,
                       const struct wording *wording, enum mover_kind kind)
{
    const char *noun = kind == MOVER_LINE ? "line" : "function";
    AUTO_FREE struct movers movers =
        run_diff_movers(wording->comparison, &view->diff->chosen.at[0].changes, kind);
    struct grid *grid = grid_new(to);
    add_figure_columns(grid, shows_intervals(wording->metric));
    grid_column(grid, "", noun, ALIGN_LEFT);
    grid_column(grid, "", kind == MOVER_LINE ? "source" : "file", ALIGN_LEFT);
    uint32_t shown = choose_shown(&movers, wording->metric, view->limit);
    double largest = 1;
    for (uint32_t i = 0; i < shown; i++)
        largest = fmax(largest, diff_size(movers.at[i].change));
    for (uint32_t i = 0; i < shown; i++) {
        const struct mover *mover = &movers.at[i];
        if (!costs_any(mover->change->cost, SIDES))
            continue;
        add_link(add_figure_cells(grid, wording, mover->change, shows_intervals(wording->metric)),
                 kind == MOVER_FUNCTION && view->function_anchors
                     ? view->function_anchors[mover->function]
                     : anchor_of(view, wording->arena, mover),
                 llround(diff_size(mover->change) * 100 / largest));
        (kind == MOVER_LINE ? add_line_cells : add_function_cells)(grid, wording, mover);
    }
    add_rest(grid, wording, &movers, shown, noun);
    grid_finish(grid);
}

static bool lies_in_library(const struct comparison *comparison, const struct compared_line *line)
{
    const struct compared_file *file = &comparison->files.at[line->file];
    const struct source_file *source = file->source[file->source[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
    return line->lineless_in != NO_ID || ownership_is_library_file(source);
}

static bool libraries_changed(const struct run_diff *diff)
{
    double all = 0, in_libraries = 0;
    for (uint32_t id = 0; id < diff->comparison->lines.count; id++) {
        const struct change *change = &diff->chosen.at[0].changes.lines[id];
        if (!diff_is_real(change) || !verdicts_matters(diff->comparison->metric, change))
            continue;
        all += diff_size(change);
        if (lies_in_library(diff->comparison, &diff->comparison->lines.at[id]))
            in_libraries += diff_size(change);
    }
    /* Sampled cost that is spread over a library's lines may be sure only once it is gathered. */
    return all > 0 ? in_libraries >= NOTABLE_LIBRARY_PART * all : diff->comparison->metric->sampled;
}

/* The same line among those of the view's own comparison, which numbers its files otherwise. */
static const char *own_anchor(const struct diff_view *view, const struct wording *own,
                              struct mover mover)
{
    const struct comparison *whole = view->diff->comparison;
    const char *path = comparison_path(&own->comparison->files.at[mover.file]);
    for (mover.file = 1; mover.file < whole->files.count; mover.file++)
        if (strcmp(comparison_path(&whole->files.at[mover.file]), path) == 0)
            return anchor_of(view, own->arena, &mover);
    return NULL;
}

static void add_own_lines(struct value *to, const struct diff_view *view, struct wording wording,
                          struct own_diff *own)
{
    wording.comparison = own->comparison;
    wording.metric = own->comparison->metric;
    struct changes changes =
        comparison_measure(own->comparison, wording.metric, (struct cost_filter){0}, wording.arena);
    AUTO_FREE struct movers movers = run_diff_movers(own->comparison, &changes, MOVER_LINE);
    struct grid *grid = NULL;
    uint32_t shown = 0;
    ARRAY_EACH (mover, movers) {
        if (!diff_is_real(mover->change) || !verdicts_matters(wording.metric, mover->change) ||
            !(mover->line[SIDE_OLD] || mover->line[SIDE_NEW]) || shown++ >= MOST_OWN_ROWS)
            continue;
        if (!grid) {
            grid = grid_new(value_add_object(to, "own_lines"));
            add_figure_columns(grid, shows_intervals(wording.metric));
            grid_column(grid, "", "your line", ALIGN_LEFT);
            grid_column(grid, "", "source", ALIGN_LEFT);
            grid_column(grid, "", "spent in", ALIGN_LEFT);
        }
        add_link(add_figure_cells(grid, &wording, mover->change, shows_intervals(wording.metric)),
                 own_anchor(view, &wording, *mover),
                 llround(diff_size(mover->change) * 100 / diff_size(movers.at->change)));
        const char *spent_in = own_diff_spent_in(wording.arena, own, mover);
        struct wording narrow = wording;
        narrow.look.width -= MIN(narrow.look.width / 4, strlen(spent_in));
        add_line_cells(grid, &narrow, mover);
        grid_cell(grid, spent_in);
    }
    if (grid)
        grid_finish(grid);
}

/* Where library code changed in cost: the lines of the user's that cause it. */
static void add_lead(struct value *to, const struct diff_view *view, struct wording wording)
{
    struct own_diff *own =
        view->by == DIFF_BY_ALL && wording.comparison && libraries_changed(view->diff)
            ? own_diff_new(wording.metric, OWN_ALL_CAUSED, view->diff->touched)
            : NULL;
    if (own && own->comparison)
        add_own_lines(to, view, wording, own);
    if (!value_get(to, "own_lines"))
        value_add_null(to, "own_lines");
    own_diff_free(own);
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
    headline_add(value_add_object(to, "headline"), view->diff, &wording);
    struct value *sides = value_add_list(to, "sides");
    add_side(sides, view, SIDE_OLD);
    add_side(sides, view, SIDE_NEW);
    add_totals(to, view, wording);
    add_lead(to, view, wording);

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
