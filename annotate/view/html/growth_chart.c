/* Places are percentages of the plot, from its top left corner. Both scales are logarithmic. */
#include "annotate/view/html/growth_chart.h"

#include "annotate/analysis/growth/outlook.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/wording.h"
#include "parsers/base/buffer.h"

#include <math.h>

enum {
    DECIMALS = 2,
    MOST_CURVES = 6,
    MOST_STEPS = 6,
    MARGIN = 4,     /* Beside the first and the last size. */
    TICK_ROOM = 14, /* Between the sizes that are written. */
    MARK_ROOM = 5,  /* Between the marks at the ends of curves. */
};

static const double LEAST_SHARE = 0.005; /* Now or later. */

struct curve {
    const struct prospect *prospect; /* NULL for the total. */
    struct growth_points points;
};

struct chart {
    const struct plan *plan;
    const struct measure *measure;
    struct arena *arena;
    struct curve curves[MOST_CURVES];
    uint32_t count;
    double bottom, top; /* Powers of ten. */
};

static double x_of(const struct chart *chart, double size)
{
    struct growth_points all = chart->curves->points;
    return MARGIN + (100 - 2 * MARGIN) * log(size / all.at->size) /
                        log(all.at[all.count - 1].size / all.at->size);
}

static double y_of(const struct chart *chart, double cost)
{
    return 100 * (chart->top - log10(cost)) / (chart->top - chart->bottom);
}

static const char *cost_text(const struct chart *chart, double cost)
{
    struct decimal number = {llround(fmin(cost, 9e18)), chart->measure->scale};
    return number_text(chart->arena, number, chart->measure->unit, false);
}

static const char *size_text(const struct chart *chart, double size)
{
    return size == floor(size) && size < 9e18
               ? number_text(chart->arena, (struct decimal){llround(size), 0}, "", false)
               : arena_printf(chart->arena, "%g", size);
}

static void add_ticks(struct value *to, struct chart *chart)
{
    double least = INFINITY, most = 1, last_x = INFINITY;
    for (uint32_t i = 0; i < chart->count; i++) {
        ARRAY_EACH (point, chart->curves[i].points) {
            least = point->cost > 0 ? fmin(least, point->cost) : least;
            most = fmax(most, point->cost);
        }
    }
    long bottom = lround(floor(log10(fmin(least, most))));
    long decades = MAX(lround(ceil(log10(most))) - bottom, 1);
    long step = (decades - 1) / MOST_STEPS + 1;
    chart->bottom = (double)bottom;
    chart->top = (double)(bottom + decades);
    struct value *ticks = value_add_list(to, "cost_ticks");
    for (long power = bottom; power <= bottom + decades; power += step) {
        struct value *tick = value_add_object(ticks, NULL);
        value_add_double(tick, "y", y_of(chart, pow(10, (double)power)), DECIMALS);
        value_add_text(tick, "text", cost_text(chart, pow(10, (double)power)));
    }
    ticks = value_add_list(to, "size_ticks");
    for (uint32_t i = chart->curves->points.count; i-- > 0;) {
        double size = chart->curves->points.at[i].size;
        if (x_of(chart, size) > last_x - TICK_ROOM)
            continue;
        struct value *tick = value_add_object(ticks, NULL);
        value_add_double(tick, "x", last_x = x_of(chart, size), DECIMALS);
        value_add_text(tick, "text", size_text(chart, size));
    }
}

static void add_points(struct value *to, const struct chart *chart, const struct curve *curve)
{
    struct value *points = value_add_list(to, "points");
    AUTO(buffer) path = {0};
    ARRAY_EACH (each, curve->points) {
        if (each->cost <= 0)
            continue;
        double x = x_of(chart, each->size), y = y_of(chart, each->cost);
        buffer_printf(&path, "%c%.2f %.2f", path.size ? 'L' : 'M', x, y);
        struct value *point = value_add_object(points, NULL);
        value_add_double(point, "x", x, DECIMALS);
        value_add_double(point, "y", y, DECIMALS);
        value_add_text(point, "cost", cost_text(chart, each->cost));
        value_add_text(point, "size", size_text(chart, each->size));
    }
    value_add_copy(to, "path", buffer_span(&path));
}

static double last_y(const struct chart *chart, uint32_t curve)
{
    struct growth_points points = chart->curves[curve].points;
    return y_of(chart, points.at[points.count - 1].cost);
}

/* A mark that would cover an earlier one is left out. The total has none. */
static void add_mark(struct value *to, const struct chart *chart, uint32_t curve)
{
    bool has_room = curve > 0;
    for (uint32_t i = 1; i < curve; i++)
        has_room &= fabs(last_y(chart, i) - last_y(chart, curve)) >= MARK_ROOM;
    value_add_int(to, "number", curve);
    value_add_text(to, "mark", curve ? arena_printf(chart->arena, "%u", curve) : "");
    if (has_room)
        value_add_double(value_add_object(to, "end"), "y", last_y(chart, curve), DECIMALS);
    else
        value_add_null(to, "end");
}

static void add_legend(struct value *to, const struct chart *chart, const struct curve *curve)
{
    const struct tally *tally = chart->plan->tally;
    const struct prospect *prospect = curve->prospect;
    struct arena *arena = chart->arena;
    struct growth growth =
        prospect ? prospect->growth : growth_of_row(tally, chart->measure, BY_LINE, NO_ID);
    const char *name = "the whole run", *href = NULL;
    if (prospect && prospect->line) {
        const struct tally_line *line = &tally->lines.at[prospect->line];
        name = wording_place(arena, tally, line->file, line->number);
        href = link_to_line(arena, chart->plan, line->file, line->number);
    } else if (prospect) {
        name = wording_function_briefly(arena, tally, prospect->function);
        href = link_to_function(arena, chart->plan, prospect->function);
    }
    value_add_text(to, "name", name);
    value_add_text(to, "href", href);
    value_add_text(to, "growth", growth_words(arena, &growth));
    value_add_text(to, "share", prospect ? number_percent(arena, prospect->share) : NULL);
    value_add_text(to, "later_share",
                   prospect && growth.is_good
                       ? arena_printf(arena, "%s%s",
                                      prospect->later_share < 0.001 || prospect->later_share > 0.999
                                          ? ""
                                          : "~",
                                      number_percent(arena, prospect->later_share))
                       : NULL);
}

void growth_chart_add(struct value *to, const char *key, const struct plan *plan)
{
    const struct tally *tally = plan->tally;
    const struct measure *measure = growth_measure(plan->selection);
    if (!measure || measure_count(measure, tally->totals) <= 0) {
        value_add_null(to, key);
        return;
    }
    struct chart chart = {.plan = plan, .measure = measure, .arena = value_arena(to)};
    chart.curves[chart.count++].points = growth_points_of(tally, measure, BY_LINE, NO_ID);
    AUTO_FREE struct prospects prospects = outlook_of(tally, measure);
    ARRAY_EACH (each, prospects)
        if (chart.count < MOST_CURVES && fmax(each->share, each->later_share) >= LEAST_SHARE)
            chart.curves[chart.count++] = (struct curve){
                each, each->line ? growth_points_of(tally, measure, BY_LINE, each->line)
                                 : growth_points_of(tally, measure, BY_FUNCTION, each->function)};
    struct value *data = value_add_object(to, key);
    value_add_text(data, "event", number_title(chart.arena, measure, tally));
    value_add_text(data, "later", OUTLOOK_WORDS);
    add_ticks(data, &chart);
    struct value *curves = value_add_list(data, "curves");
    for (uint32_t i = 0; i < chart.count; i++) {
        struct value *curve = value_add_object(curves, NULL);
        add_legend(curve, &chart, &chart.curves[i]);
        add_points(curve, &chart, &chart.curves[i]);
        add_mark(curve, &chart, i);
    }
    for (uint32_t i = 0; i < chart.count; i++)
        free(chart.curves[i].points.at);
}
