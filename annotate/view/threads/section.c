#include "annotate/view/threads/section.h"

#include "annotate/analysis/query/timeline.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/buffer.h"

#include <math.h>

enum {
    PERIODS = 120,
    HEIGHT = 100,
    LEAST_HEIGHT = 6, /* So that a single sample shows. */
    MOST_TICKS = 6,
};

static const char *outline(struct arena *arena, const double *counts,
                           const struct timeline *timeline)
{
    AUTO(buffer) path = {0};
    buffer_printf(&path, "M0 %d", HEIGHT);
    for (uint32_t i = 0; i < timeline->periods; i++) {
        long height = counts[i] > 0 ? lround(MIN(counts[i] / timeline->full, 1) * HEIGHT) : 0;
        buffer_printf(&path, "V%ldh1", HEIGHT - (counts[i] > 0 ? MAX(height, LEAST_HEIGHT) : 0));
    }
    buffer_printf(&path, "V%dz", HEIGHT);
    return arena_copy(arena, buffer_span(&path));
}

static void add_outlines(struct value *rows, const struct thread_table *table,
                         const struct timeline *timeline)
{
    const struct thread_costs *costs = table->costs;
    AUTO_FREE uint32_t *row_of = memory_zeroed(costs->threads.all.count, sizeof *row_of);
    for (uint32_t i = 0; i < costs->ranked.count; i++)
        row_of[costs->ranked.at[i].id] = MIN(i, table->limit);
    AUTO_FREE double *counts = memory_zeroed((size_t)(table->limit + 1) * PERIODS, sizeof *counts);
    ARRAY_EACH (cell, timeline->cells)
        counts[(size_t)row_of[cell->thread] * PERIODS + cell->period] += cell->count;
    const double *next = counts;
    VALUE_EACH (row, rows) {
        value_add_text(row, "outline", outline(value_arena(rows), next, timeline));
        next += PERIODS;
    }
}

static void add_ticks(struct value *ticks, const struct timeline *timeline)
{
    static const unsigned multiples[] = {1, 2, 5};
    uint64_t length = timeline->width * timeline->periods, power = 1, gap = 1;
    for (size_t i = 1; length / gap >= MOST_TICKS; i++) {
        power *= i % COUNT_OF(multiples) ? 1 : 10;
        gap = power * multiples[i % COUNT_OF(multiples)];
    }
    /* A tick's text stands to its right, so the last tenth has none. */
    for (uint64_t time = (timeline->start + gap - 1) / gap * gap;
         time - timeline->start < length - length / 10; time += gap) {
        char digits[DECIMAL_TEXT_SIZE];
        struct span seconds = decimal_format((struct decimal){(int64_t)time, 9}, digits);
        struct value *tick = value_add_object(ticks, NULL);
        value_add_printf(tick, "text", "%.*s s", SPAN_ARG(seconds));
        value_add_double(tick, "left", 100 * (double)(time - timeline->start) / (double)length, 2);
    }
}

static void add_timeline(struct value *to, const struct thread_table *table)
{
    AUTO(timeline) timeline = timeline_of(table->costs, PERIODS);
    if (timeline.periods < 2 || timeline.full <= 0) {
        value_add_null(to, "timeline");
        return;
    }
    add_outlines(value_get(to, "rows"), table, &timeline);
    struct value *axis = value_add_object(to, "timeline");
    value_add_int(axis, "periods", timeline.periods);
    value_add_text(
        axis, "period",
        number_text(value_arena(to), (struct decimal){(int64_t)timeline.width, 0}, "ns", false));
    value_add_bool(axis, "of_time", event_seconds_per(table->costs->measure->unit) > 0);
    add_ticks(value_add_list(axis, "ticks"), &timeline);
}

static bool add_section(struct value *to, struct thread_table table, const struct measure *measure)
{
    AUTO(thread_costs) costs = thread_costs_of(table.selection->tally, measure);
    if (costs.ranked.count < 2)
        return false;
    table.costs = &costs;
    struct value *section = value_add_object(to, "threads");
    value_add_text(section, "tool", measure->tool);
    value_add_text(section, "event", measure->name);
    thread_table_grid(section, &table);
    add_timeline(section, &table);
    return true;
}

void thread_section_add(struct value *to, struct thread_table table)
{
    const struct measure *measure =
        measures_find_where(&table.selection->measures, table.selection->rank, threads_are_known);
    if (!measure || !add_section(to, table, measure))
        value_add_null(to, "threads");
}
