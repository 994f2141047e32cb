#include "annotate/view/html/figures.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "parsers/base/buffer.h"

#include <inttypes.h>
#include <math.h>

enum {
    FEW_SAMPLES = 30,
};

int64_t figures_event_index(const struct plan *plan, const struct measure *measure)
{
    return measure - plan->selection->measures.all.at;
}

/* "0*1 4*10": a column and its weight, for each term. */
static void add_formula(struct value *event, const struct measure *measure)
{
    AUTO(buffer) formula = {0};
    if (measure->kind == MEASURE_EVENT)
        buffer_printf(&formula, "%u*1", measure->column);
    for (uint32_t i = 0; i < measure->over.count; i++)
        buffer_printf(&formula, "%s%u*%" PRId64, i ? " " : "", measure->over.terms[i].column,
                      measure->over.terms[i].weight);
    value_add_copy(event, "formula", buffer_span(&formula));
}

/* The number of samples behind a row is one of its counts times a factor. */
static void add_sampling(struct value *event, const struct tally *tally,
                         const struct measure *measure)
{
    uint32_t column = tally->columns.at[measure->column].sample_column;
    if (column == NO_ID)
        column = measure->column;
    int64_t *one = arena_alloc(value_arena(event), tally->columns.count, sizeof *one);
    one[column] = 1;
    double factor;
    if (measure->kind == MEASURE_EVENT && tally_samples(tally, one, measure->column, &factor))
        value_add_printf(event, "sampling", "%u*%.17g", column, factor);
    else
        value_add_text(event, "sampling", "");
}

void figures_add_events(struct value *to, const struct plan *plan)
{
    const struct tally *tally = plan->tally;
    struct value *events = value_add_list(to, "events");
    ARRAY_EACH (measure, plan->selection->measures.all) {
        if (!measure_adds_up(measure))
            continue;
        const struct part *part = tally_part_of(tally, measure->column);
        struct value *event = value_add_object(events, NULL);
        value_add_int(event, "index", figures_event_index(plan, measure));
        value_add_text(event, "name", measure->name);
        value_add_text(event, "title", number_title(value_arena(to), measure, tally));
        value_add_text(event, "meaning", measure->meaning);
        value_add_text(event, "tool", measure->tool);
        value_add_int(event, "part", part - tally->parts.at);
        value_add_text(event, "mark", phrase_estimate_mark(tally, measure));
        value_add_bool(event, "knows_calls", plan_knows_calls(plan, measure));
        value_add_text(event, "unit", measure->unit);
        value_add_int(event, "scale", measure->scale);
        value_add_int(event, "total", measure_count(measure, tally->totals));
        value_add_bool(event, "ranks", measure == plan->selection->rank);
        add_formula(event, measure);
        add_sampling(event, tally, measure);
    }
}

static bool is_column(struct figure_columns columns, const struct measure *measure)
{
    return !columns.needs_lines || tally_part_of(columns.plan->tally, measure->column)->has_lines;
}

static void add_cell(struct value *cells, const struct plan *plan, const struct measure *measure,
                     const char *text)
{
    struct value *cell = value_add_object(cells, NULL);
    value_add_text(cell, "text", text);
    value_add_bool(cell, "ranks", measure == plan->selection->rank);
}

void figures_add_head(struct value *to, struct figure_columns columns, uint32_t other_columns)
{
    const struct plan *plan = columns.plan;
    struct value *heads = value_add_list(to, "columns"), *tools = value_add_list(to, "tools");
    struct value *cells = value_add_list(to, "cells"), *span = NULL;
    const char *tool = NULL;
    ARRAY_EACH (each, plan->selection->shown) {
        const struct measure *measure = *each;
        if (!is_column(columns, measure))
            continue;
        struct value *head = value_add_object(heads, NULL);
        value_add_int(head, "index", figures_event_index(plan, measure));
        value_add_text(head, "name", measure->name);
        value_add_text(head, "meaning", measure->meaning);
        value_add_text(head, "tool", measure->tool);
        value_add_bool(head, "ranks", measure == plan->selection->rank);
        add_cell(cells, plan, measure, "");
        if (!span || tool != measure->tool) {
            struct value *group = value_add_object(tools, NULL);
            tool = measure->tool;
            value_add_text(group, "tool", tool);
            value_add_int(group, "span", 0);
            span = value_get(group, "span");
        }
        span->number.units++;
        other_columns++;
    }
    const struct measure *grown = growth_measure(plan->selection);
    value_add_text(to, "growth_event", grown ? grown->name : NULL);
    value_add_null(to, "growth");
    value_add_int(to, "span", other_columns + (grown != NULL));
}

const char *figures_counts(struct arena *arena, const struct tally *tally, const int64_t *costs)
{
    uint32_t count = tally->columns.count;
    while (count > 1 && !costs[count - 1])
        count--;
    AUTO(buffer) text = {0};
    char digits[DECIMAL_TEXT_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            buffer_add_char(&text, ',');
        if (costs[i] || !i)
            buffer_add(&text, decimal_format((struct decimal){costs[i], 0}, digits));
    }
    return arena_copy(arena, buffer_span(&text));
}

static void add_cells(struct value *row, struct figure_columns columns, const int64_t *costs,
                      bool subordinate, const struct part_set *estimated_by)
{
    const struct plan *plan = columns.plan;
    struct arena *arena = value_arena(row);
    value_add_text(row, "counts", figures_counts(arena, plan->tally, costs));
    struct value *cells = value_add_list(row, "cells");
    ARRAY_EACH (measure, plan->selection->shown) {
        if (!is_column(columns, *measure))
            continue;
        const char *text = number_of_measure(arena, *measure, costs, plan->options.look.exact);
        text = phrase_estimate(arena, text, estimated_by, plan->tally, *measure);
        add_cell(cells, plan, *measure, text ? text : subordinate ? "" : "\xc2\xb7");
    }
}

static void add_marked_share(struct value *row, const struct plan *plan, const int64_t *costs,
                             const struct part_set *estimated_by)
{
    const struct measure *rank = plan->selection->rank;
    struct arena *arena = value_arena(row);
    double share = measure_share(rank, plan->tally, costs), samples;
    bool sampled = share != 0 && rank->kind == MEASURE_EVENT &&
                   tally_samples(plan->tally, costs, rank->column, &samples);
    value_add_text(row, "share",
                   phrase_estimate(arena, share == 0 ? "" : number_percent(arena, share),
                                   estimated_by, plan->tally, rank));
    value_add_decimal(row, "bar", (struct decimal){llround(fmin(fabs(share), 1) * 1000), 1});
    value_add_int(row, "heat", number_heat(share));
    value_add_text(row, "samples",
                   sampled ? number_text(arena, (struct decimal){llround(samples), 0}, "", false)
                           : "");
    value_add_bool(row, "few", sampled && samples < FEW_SAMPLES);
}

void figures_add(struct value *row, struct figure_columns columns, const int64_t *costs,
                 bool subordinate)
{
    add_cells(row, columns, costs, subordinate, 0);
}

void figures_add_share(struct value *row, const struct plan *plan, const int64_t *costs)
{
    add_marked_share(row, plan, costs, 0);
}

void figures_add_call(struct value *row, struct figure_columns columns,
                      const struct neighbour *call)
{
    const struct part_set *estimated_by = neighbour_estimated_by(columns.plan->tally, call);
    add_cells(row, columns, call->costs, true, estimated_by);
    add_marked_share(row, columns.plan, call->costs, estimated_by);
    value_add_int(row, "estimated_by", part_set_bits(estimated_by));
}
