/* The geometry of a trend chart. Places are percentages of the plot, from its top left corner, so
 * that a chart takes any width while its text keeps its size. */
#include "annotate/view/history/charts.h"

#include "annotate/view/data/grid.h"
#include "annotate/view/history/words.h"
#include "annotate/view/words/numbers.h"

#include <math.h>

enum {
    DECIMALS = 2,
    MOST_COST_STEPS = 4,
    MOST_RUN_TICKS = 10,
    MOST_PLAIN_POINTS = 40, /* With more, they are drawn smaller. */
    LABEL_WIDTH = 60,
    TICK_LABEL_ROOM = 150, /* Characters that fit under the widest chart. */
};

static const double STANDARD_ERRORS = 2; /* About 95%. */

struct chart {
    const struct history_view *view;
    const struct trend *trend;
    uint32_t runs;
    double bottom, top, step;
    struct arena *arena;
};

/* The range of its repeats, or else what sampling leaves unknown. */
static struct interval bar_of(const struct trend_point *point)
{
    double cost = decimal_to_double(point->cost), margin = 0;
    if (point->lowest != point->highest)
        return (struct interval){
            decimal_to_double((struct decimal){point->lowest, point->cost.scale}),
            decimal_to_double((struct decimal){point->highest, point->cost.scale})};
    if (point->has_samples && point->samples > 0)
        margin = fabs(cost) * fmin(STANDARD_ERRORS / sqrt(point->samples), 1);
    return (struct interval){cost - margin, cost + margin};
}

/* The axis always takes in zero, so that heights are in proportion. */
static void choose_axis(struct chart *chart)
{
    double low = 0, high = 0;
    int scale = 0;
    for (uint32_t run = 0; run < chart->runs; run++) {
        const struct trend_point *point = &chart->trend->points[run];
        if (!point->counted)
            continue;
        low = fmin(low, bar_of(point).low);
        high = fmax(high, bar_of(point).high);
        scale = MAX(scale, point->cost.scale);
    }
    chart->step = number_round_step(fmax((high - low) / MOST_COST_STEPS, pow(10, -scale)));
    chart->bottom = floor(low / chart->step) * chart->step;
    chart->top = fmax(ceil(high / chart->step) * chart->step, chart->bottom + chart->step);
}

static double x_of(const struct chart *chart, uint32_t run)
{
    return (run + 0.5) * 100 / chart->runs;
}

static double y_of(const struct chart *chart, double cost)
{
    return (chart->top - cost) * 100 / (chart->top - chart->bottom);
}

static void add_cost_ticks(struct value *list, const struct chart *chart)
{
    int scale = (int)fmin(fmax(ceil(-log10(chart->step) - 0.01), 0), DECIMAL_MAX_SCALE);
    for (long i = 0; i <= lround((chart->top - chart->bottom) / chart->step); i++) {
        double cost = chart->bottom + (double)i * chart->step, units = cost * pow(10, scale);
        if (fabs(units) >= (double)INT64_MAX)
            continue;
        struct decimal number = {llround(units), scale};
        struct value *tick = value_add_object(list, NULL);
        value_add_double(tick, "y", y_of(chart, cost), DECIMALS);
        value_add_text(tick, "text",
                       number_text(chart->arena, number, chart->trend->unit, scale > 0));
        value_add_bool(tick, "zero", !number.units);
    }
}

static void add_run_ticks(struct value *list, const struct chart *chart)
{
    uint32_t every = (uint32_t)number_round_step(fmax((double)chart->runs / MOST_RUN_TICKS, 1));
    for (uint32_t number = every; number <= chart->runs; number += every) {
        struct span label = span_of(chart->view->history->runs.at[number - 1].label);
        struct value *tick = value_add_object(list, NULL);
        value_add_double(tick, "x", x_of(chart, number - 1), DECIMALS);
        value_add_int(tick, "number", number);
        value_add_text(tick, "label",
                       every == 1
                           ? wording_clipped(chart->arena, label, TICK_LABEL_ROOM / chart->runs)
                           : NULL);
    }
}

/* The line breaks at a run without a figure. */
static void add_path(struct value *to, const struct chart *chart)
{
    AUTO(buffer) path = {0};
    const struct trend_point *points = chart->trend->points;
    for (uint32_t run = 0; run < chart->runs; run++)
        if (points[run].counted)
            buffer_printf(&path, "%c%.2f %.2f", run && points[run - 1].counted ? 'L' : 'M',
                          x_of(chart, run), y_of(chart, decimal_to_double(points[run].cost)));
    value_add_copy(to, "path", buffer_span(&path));
}

static void add_margin(struct value *to, const struct chart *chart, const struct trend_point *point)
{
    struct interval bar = bar_of(point);
    if (bar.low == bar.high) {
        value_add_null(to, "margin");
        return;
    }
    to = value_add_object(to, "margin");
    value_add_double(to, "top", y_of(chart, bar.high), DECIMALS);
    value_add_double(to, "bottom", y_of(chart, bar.low), DECIMALS);
}

static void add_point(struct value *to, const struct chart *chart, uint32_t number)
{
    struct arena *arena = chart->arena;
    const struct history_run *run = &chart->view->history->runs.at[number];
    const struct trend_point *point = &chart->trend->points[number];
    value_add_int(to, "number", number + 1);
    value_add_double(to, "x", x_of(chart, number), DECIMALS);
    value_add_double(to, "y", y_of(chart, decimal_to_double(point->cost)), DECIMALS);
    value_add_text(to, "label", history_run_label(arena, run, LABEL_WIDTH));
    value_add_text(to, "date", history_run_date(arena, run));
    value_add_text(to, "commit", history_run_commit(arena, run));
    value_add_text(to, "cost", history_point_cost(arena, chart->trend, number, chart->view->look));
    value_add_text(to, "change", history_point_change(arena, point));
    value_add_text(to, "samples",
                   point->has_samples ? number_counted(arena, llround(point->samples), "sample")
                                      : NULL);
    history_add_verdict(to, point);
    add_margin(to, chart, point);
}

static void add_chart(struct value *to, const struct history_view *view, const struct trend *trend)
{
    struct chart chart = {
        .view = view, .trend = trend, .runs = view->history->runs.count, .arena = value_arena(to)};
    choose_axis(&chart);
    value_add_text(to, "name", history_trend_name(chart.arena, trend, view));
    value_add_text(to, "of", trend->file ? trend->file : trend->producer->name);
    value_add_text(to, "former_name",
                   trend->former_name ? history_track_name(chart.arena, trend->former_name, view)
                                      : NULL);
    value_add_bool(to, "is_lead", trend == history_rank(view->history));
    value_add_bool(to, "dense", chart.runs > MOST_PLAIN_POINTS);
    history_add_span(to, view, trend);
    add_cost_ticks(value_add_list(to, "cost_ticks"), &chart);
    add_run_ticks(value_add_list(to, "run_ticks"), &chart);
    add_path(to, &chart);
    struct value *points = value_add_list(to, "points");
    for (uint32_t run = 0; run < chart.runs; run++)
        if (trend->points[run].counted)
            add_point(value_add_object(points, NULL), &chart, run);
}

static void add_figures(struct value *to, const struct history_view *view,
                        const struct trends *trends)
{
    struct arena *arena = value_arena(to);
    struct grid *grid = grid_new(to);
    grid_column(grid, "", "run", ALIGN_RIGHT);
    ARRAY_EACH (trend, *trends)
        grid_column(grid, trend->file ? "" : trend->producer->name,
                    history_trend_name(arena, trend, view), ALIGN_RIGHT);
    for (uint32_t run = 0; run < view->history->runs.count; run++) {
        grid_row(grid);
        grid_cell(grid, number_count(arena, run + 1));
        ARRAY_EACH (trend, *trends)
            grid_cell(grid, history_point_cost(arena, trend, run, view->look));
    }
    grid_finish(grid);
}

static void add_gallery(struct value *to, const char *key, const struct history_view *view,
                        const struct trends *trends)
{
    if (!trends->count) {
        value_add_null(to, key);
        return;
    }
    to = value_add_object(to, key);
    struct value *charts = value_add_list(to, "charts");
    ARRAY_EACH (trend, *trends)
        add_chart(value_add_object(charts, NULL), view, trend);
    add_figures(value_add_object(to, "figures"), view, trends);
}

static bool has_cost(const struct history *history, const struct trend *trend)
{
    for (uint32_t run = 0; run < history->runs.count; run++)
        if (trend->points[run].counted && trend->points[run].cost.units)
            return true;
    return false;
}

void history_charts(struct value *to, const struct history_view *view)
{
    const struct history *history = view->history;
    AUTO_FREE struct trends others = {0};
    AUTO(buffer) idle = {0};
    add_chart(value_add_object(to, "lead"), view, history_rank(history));
    ARRAY_EACH (trend, history->events) {
        if (trend == history_rank(history) ||
            (history->events_named && !history_has_chosen(history, trend)))
            continue;
        if (has_cost(history, trend))
            ARRAY_PUSH(others, *trend);
        else
            buffer_printf(&idle, "%s%s", idle.size ? ", " : "", trend->name);
    }
    add_gallery(to, "functions", view, &view->hot);
    add_gallery(to, "events", view, &others);
    value_add_copy(to, "idle_events", buffer_span(&idle));
}
