/* Places are percentages of the plot, from its top left corner. */
#include "annotate/view/html/heap_chart.h"

#include "annotate/view/words/numbers.h"
#include "parsers/base/buffer.h"
#include "parsers/text/number_wording.h"

#include <math.h>

enum {
    DECIMALS = 2,
    MOST_STEPS = 4,
    MOST_POINTS = 200,
};

static const struct clock {
    const char *name, *noun;
    int64_t ns; /* In one unit, if it is time. */
} clocks[] = {
    {"i", "instructions executed", 0},
    {"B", "bytes allocated and freed", 0},
    {"ms", "time under Valgrind", 1000000},
    {"ns", "time", 1},
};

struct chart {
    struct clock clock;
    double top, end;
    struct arena *arena;
};

static struct clock clock_of(const struct profile *profile)
{
    struct span name = span_of(profile_fact(profile, FACT_SNAPSHOT_TIME));
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        if (span_is(name, clocks[i].name))
            return clocks[i];
    return (struct clock){.noun = name.at};
}

static const char *time_text(const struct chart *chart, double time)
{
    struct decimal number = {llround(fmin(time * (double)MAX(chart->clock.ns, 1), 9e18)), 0};
    return number_text(chart->arena, number, chart->clock.ns ? "ns" : "", false);
}

static void add_ticks(struct value *to, struct chart *chart)
{
    double step = number_round_step(fmax(chart->top / MOST_STEPS, 1));
    long steps = MAX(lround(ceil(chart->top / step)), 1);
    chart->top = (double)steps * step;
    struct value *ticks = value_add_list(to, "size_ticks");
    for (long i = 0; i <= steps; i++) {
        struct value *tick = value_add_object(ticks, NULL);
        value_add_double(tick, "y", 100 - 100 * (double)i / (double)steps, DECIMALS);
        value_add_text(tick, "text", number_bytes(chart->arena, (double)i * step));
        value_add_bool(tick, "zero", i == 0);
    }
    step = number_round_step(fmax(chart->end / (MOST_STEPS + 1), 1));
    ticks = value_add_list(to, "time_ticks");
    for (long i = 0; (double)i * step <= chart->end; i++) {
        struct value *tick = value_add_object(ticks, NULL);
        value_add_double(tick, "x", 100 * (double)i * step / chart->end, DECIMALS);
        value_add_text(tick, "text", time_text(chart, (double)i * step));
    }
}

/* Where there are too many, each point is the largest of several in a row. */
static void add_points(struct value *to, const struct chart *chart, const struct profile *profile)
{
    const struct snapshot *all = profile->snapshots.at;
    uint32_t count = profile->snapshots.count, each = (count - 1) / MOST_POINTS + 1;
    struct value *points = value_add_list(to, "points");
    AUTO(buffer) path = {0};
    for (uint32_t first = 0; first < count; first += each) {
        struct snapshot largest = all[first];
        for (uint32_t i = first; i < MIN(first + each, count); i++)
            largest = all[i].value > largest.value ? all[i] : largest;
        double x = 100 * (double)largest.time / chart->end;
        double y = 100 - 100 * (double)largest.value / chart->top;
        buffer_printf(&path, "%c%.2f %.2f", first ? 'L' : 'M', x, y);
        struct value *point = value_add_object(points, NULL);
        value_add_double(point, "x", x, DECIMALS);
        value_add_double(point, "y", y, DECIMALS);
        value_add_text(point, "size", number_bytes(chart->arena, (double)largest.value));
        value_add_text(point, "time", time_text(chart, (double)largest.time));
    }
    value_add_copy(to, "path", buffer_span(&path));
}

static void add_chart(struct value *to, const struct profile *profile)
{
    struct chart chart = {.clock = clock_of(profile), .end = 1, .arena = value_arena(to)};
    ARRAY_EACH (snapshot, profile->snapshots) {
        chart.top = fmax(chart.top, (double)snapshot->value);
        chart.end = fmax(chart.end, (double)snapshot->time);
    }
    value_add_text(to, "tool", profile->producer->name);
    value_add_text(to, "over", chart.clock.noun);
    value_add_text(to, "largest", number_bytes(chart.arena, chart.top));
    value_add_bool(to, "unfiltered", profile_fact(profile, FACT_FILTER) != NULL);
    add_ticks(to, &chart);
    add_points(to, &chart, profile);
}

void heap_chart_add(struct value *to, const char *key, const struct study *study)
{
    ARRAY_EACH (profile, study->profiles) {
        if ((*profile)->snapshots.count > 1) {
            add_chart(value_add_object(to, key), *profile);
            return;
        }
    }
    value_add_null(to, key);
}
