#include "annotate/view/timings/chart.h"

#include "annotate/view/timings/labels.h"
#include "annotate/view/timings/words.h"
#include "parsers/model/vocabulary.h"

#include <math.h>

enum {
    ROW_HEIGHT = 44,
    AXIS_HEIGHT = 24,
    LABEL_COLUMNS = 60,
    PHONE_LABEL_COLUMNS = 24,
    MOST_TICKS = 6,
    MOST_DOTS = 60,
    LOG_SCALE_RATIO = 30, /* Beyond it, the shortest bar would be a sliver. */
    PERCENT_DECIMALS = 2,
};

/* On a log scale, these are exponents of ten. */
struct axis {
    bool is_log;
    double start, step;
    int steps;
};

static struct axis linear_axis(double most)
{
    static const double multiples[] = {1, 2, 5, 10};
    double power = pow(10, floor(log10(most / MOST_TICKS)));
    size_t i = 0;
    while (i + 1 < COUNT_OF(multiples) && power * multiples[i] * (MOST_TICKS - 1) < most)
        i++;
    double step = power * multiples[i];
    return (struct axis){.step = step, .steps = (int)ceil(most / step)};
}

static struct axis log_axis(double least, double most)
{
    double start = ceil(log10(least)) - 1, decades = ceil(log10(most)) - start;
    double step = ceil(decades / (MOST_TICKS - 1));
    return (struct axis){true, start, step, (int)ceil(decades / step)};
}

static struct axis choose_axis(const struct timings *timings)
{
    double least_median = INFINITY, most_median = 0, least = INFINITY, most = 0;
    ARRAY_EACH (row, timings->rows) {
        if (row->median_ms > 0)
            least_median = MIN(least_median, row->median_ms);
        most_median = MAX(most_median, row->median_ms);
        ARRAY_EACH (time, row->sorted_ms) {
            least = *time > 0 ? MIN(least, *time) : least;
            most = MAX(most, *time);
        }
    }
    most = MAX(most, most_median);
    if (most > least_median * LOG_SCALE_RATIO)
        return log_axis(MIN(least, least_median), most);
    return linear_axis(MAX(most, 1e-6));
}

static void add_place(struct value *to, const char *key, struct axis axis, double ms)
{
    double along = !axis.is_log ? ms : ms > 0 ? log10(ms) - axis.start : 0;
    value_add_double(to, key, 100 * along / (axis.step * axis.steps), PERCENT_DECIMALS);
}

static void add_ticks(struct value *ticks, struct axis axis)
{
    for (int i = 0; i <= axis.steps; i++) {
        double along = axis.start + axis.step * i, ms = axis.is_log ? pow(10, along) : along;
        struct value *tick = value_add_object(ticks, NULL);
        add_place(tick, "x", axis, ms);
        value_add_text(tick, "text", timing_round_text(value_arena(ticks), ms));
        value_add_text(tick, "anchor", !i ? "start" : i == axis.steps ? "end" : "middle");
    }
}

static void add_bar(struct value *bar, const struct timing_row *row, struct axis axis,
                    struct string_list labels)
{
    struct arena *arena = value_arena(bar);
    const char *brief = label_shortened(arena, labels, row->label, PHONE_LABEL_COLUMNS);
    value_add_text(bar, "label", label_shortened(arena, labels, row->label, LABEL_COLUMNS));
    value_add_text(bar, "short_label", brief == row->label ? NULL : brief);
    value_add_text(bar, "clock", clock_words[row->clock]);
    value_add_text(bar, "median", timing_text(arena, row->median_ms, false));
    value_add_text(bar, "speedup", timing_speedup_text(arena, row));
    value_add_bool(bar, "is_baseline", row->is_baseline);
    add_place(bar, "x", axis, row->median_ms);
    /* Of many runs, evenly spaced ranks show the same shape, from the least to the greatest. */
    struct value *dots = value_add_list(bar, "dots");
    uint64_t runs = row->sorted_ms.count, shown = MIN(runs, MOST_DOTS);
    for (uint64_t i = 0; shown > 1 && i < shown; i++)
        add_place(dots, NULL, axis, row->sorted_ms.at[i * (runs - 1) / (shown - 1)]);
}

void timings_chart(struct value *chart, const struct timings *timings)
{
    struct axis axis = choose_axis(timings);
    AUTO_FREE struct string_list labels = {0};
    ARRAY_EACH (row, timings->rows)
        ARRAY_PUSH(labels, row->label);
    labels_sort(&labels);
    int64_t y = 0;
    struct value *bars = value_add_list(chart, "bars");
    ARRAY_EACH (row, timings->rows) {
        struct value *bar = value_add_object(bars, NULL);
        value_add_int(bar, "y", y);
        add_bar(bar, row, axis, labels);
        y += ROW_HEIGHT;
    }
    add_ticks(value_add_list(chart, "ticks"), axis);
    value_add_bool(chart, "is_log", axis.is_log);
    value_add_int(chart, "axis_y", y);
    value_add_int(chart, "height", y + AXIS_HEIGHT);
}
