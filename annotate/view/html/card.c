#include "annotate/view/html/card.h"

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/links.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"

#include <math.h>

enum {
    MOST_ROWS = 20,
    MOST_BOXES = 6,
    BOX_PITCH = 44,
    THICKEST_EDGE = 12,
};

void card_add_link(struct value *to, const struct plan *plan, uint32_t function)
{
    const char *whole = plan->tally->functions.at[function].name;
    const char *name = plan->labels[function];
    value_add_text(to, "name", name);
    value_add_text(to, "full_name", *whole && strcmp(name, whole) != 0 ? whole : NULL);
    value_add_text(to, "href", link_to_function(value_arena(to), plan, function));
}

/* The ranking event if its tool knows what calls cost, or else the first event that does. */
static const struct measure *call_measure(const struct plan *plan)
{
    const struct measure *rank = plan->selection->rank;
    if (plan_knows_calls(plan, rank))
        return rank;
    ARRAY_EACH (measure, plan->selection->measures.all)
        if (plan_knows_calls(plan, measure))
            return measure;
    return rank;
}

struct flank {
    const struct plan *plan;
    const struct measure *measure;
    struct neighbours neighbours;
};

static struct flank side_of(struct arena *arena, const struct plan *plan, uint32_t function,
                            bool callers)
{
    struct flank side = {.plan = plan, .measure = call_measure(plan)};
    side.neighbours =
        (callers ? graph_callers : graph_callees)(arena, &plan->graph, side.measure, function);
    if (!callers)
        side.neighbours.count =
            annotated_calls_among(plan->tally, side.neighbours, UINT32_MAX).count;
    return side;
}

/* Where a figure is only an estimate, 0 means that it is not known. */
static const char *share_of(struct arena *arena, struct flank side, const int64_t *costs,
                            const struct part_set *estimated_by)
{
    const struct tally *tally = side.plan->tally;
    double share = measure_share(side.measure, tally, costs);
    if (share == 0 && (ranking_has_part(estimated_by, tally, side.measure) ||
                       !tally_part_of(tally, side.measure->column)->has_inclusive))
        return "";
    return phrase_estimate(arena, number_percent(arena, share), estimated_by, tally, side.measure);
}

/* From these, the script works out any other event. */
static void add_counts(struct value *to, const struct tally *tally, const int64_t *costs,
                       const struct part_set *estimated_by)
{
    value_add_text(to, "counts", figures_counts(value_arena(to), tally, costs));
    value_add_int(to, "estimated_by", part_set_bits(estimated_by));
}

static void add_table(struct value *table, struct flank side, bool callers)
{
    const struct plan *plan = side.plan;
    struct arena *arena = value_arena(table);
    uint32_t count =
        plan->options.full ? side.neighbours.count : MIN(side.neighbours.count, MOST_ROWS);
    value_add_bool(table, "are_callers", callers);
    struct value *rows = value_add_list(table, "rows");
    for (uint32_t i = 0; i < count; i++) {
        const struct neighbour *neighbour = &side.neighbours.at[i];
        const struct tally_line *line = &plan->tally->lines.at[neighbour->line];
        struct value *row = value_add_object(rows, NULL);
        card_add_link(row, plan, neighbour->function);
        const struct part_set *estimated_by = neighbour_estimated_by(plan->tally, neighbour);
        add_counts(row, plan->tally, neighbour->costs, estimated_by);
        value_add_text(row, "share", share_of(arena, side, neighbour->costs, estimated_by));
        const char *cost =
            number_of_measure(arena, side.measure, neighbour->costs, plan->options.look.exact);
        value_add_text(row, "cost",
                       phrase_estimate(arena, cost, estimated_by, plan->tally, side.measure));
        value_add_text(row, "calls", phrase_of_call(arena, neighbour));
        value_add_text(row, "place", wording_place(arena, plan->tally, line->file, line->number));
        value_add_text(row, "place_href", link_to_line(arena, plan, line->file, line->number));
    }
    value_add_text(
        table, "more",
        count < side.neighbours.count ? number_count(arena, side.neighbours.count - count) : "");
}

static void add_boxes(struct value *boxes, struct flank side, uint32_t function, int64_t height)
{
    const struct tally *tally = side.plan->tally;
    struct arena *arena = value_arena(boxes);
    double whole =
        measure_share(side.measure, tally, costs_read(&tally->function_inclusive, function));
    int64_t count = MIN(side.neighbours.count, MOST_BOXES);
    for (int64_t i = 0; i < count; i++) {
        const struct neighbour *neighbour = &side.neighbours.at[i];
        struct value *box = value_add_object(boxes, NULL);
        value_add_text(box, "name", side.plan->box_labels[neighbour->function]);
        value_add_text(box, "href", link_to_function(arena, side.plan, neighbour->function));
        value_add_int(box, "y", (height - (count - 1) * BOX_PITCH) / 2 + i * BOX_PITCH);
        double part = whole > 0 ? measure_share(side.measure, tally, neighbour->costs) / whole : 0;
        value_add_double(box, "stroke", 1 + fmin(fabs(part), 1) * (THICKEST_EDGE - 1), 1);
        const struct part_set *estimated_by = neighbour_estimated_by(tally, neighbour);
        const char *share = share_of(arena, side, neighbour->costs, estimated_by);
        const char *calls = phrase_of_call(arena, neighbour);
        add_counts(box, tally, neighbour->costs, estimated_by);
        value_add_text(box, "calls", calls);
        value_add_printf(box, "label", "%s%s%s", share, *share && *calls ? ", " : "", calls);
    }
}

static void add_diagram(struct value *diagram, uint32_t function, struct flank callers,
                        struct flank callees)
{
    const struct tally *tally = callers.plan->tally;
    struct arena *arena = value_arena(diagram);
    int64_t boxes = MIN(MAX(callers.neighbours.count, callees.neighbours.count), MOST_BOXES);
    int64_t height = boxes * BOX_PITCH;
    value_add_int(diagram, "height", height);
    value_add_int(diagram, "middle", height / 2);
    value_add_text(diagram, "name", callers.plan->box_labels[function]);
    const int64_t *costs = costs_read(&tally->function_inclusive, function);
    const struct part_set *estimated_by = tally->functions.at[function].estimated_by;
    value_add_text(diagram, "label", share_of(arena, callers, costs, estimated_by));
    add_counts(diagram, tally, costs, estimated_by);
    add_boxes(value_add_list(diagram, "callers"), callers, function, height);
    add_boxes(value_add_list(diagram, "callees"), callees, function, height);
}

static void add_neighbours(struct value *card, const struct plan *plan, uint32_t function)
{
    struct arena *arena = value_arena(card);
    struct flank callers = side_of(arena, plan, function, true);
    struct flank callees = side_of(arena, plan, function, false);
    if (!callers.neighbours.count && !callees.neighbours.count) {
        value_add_null(card, "neighbours");
        return;
    }
    struct value *neighbours = value_add_object(card, "neighbours");
    value_add_text(neighbours, "event", number_title(arena, callers.measure, plan->tally));
    value_add_int(neighbours, "index", figures_event_index(plan, callers.measure));
    value_add_text(neighbours, "caller_count",
                   number_counted(arena, callers.neighbours.count, "caller"));
    value_add_text(neighbours, "callee_count",
                   number_counted(arena, callees.neighbours.count, "callee"));
    struct value *tables = value_add_list(neighbours, "tables");
    if (callers.neighbours.count)
        add_table(value_add_object(tables, NULL), callers, true);
    if (callees.neighbours.count)
        add_table(value_add_object(tables, NULL), callees, false);
    add_diagram(value_add_object(neighbours, "diagram"), function, callers, callees);
}

void card_add(struct value *list, const struct plan *plan, uint32_t function)
{
    const struct tally *tally = plan->tally;
    const struct tally_function *record = &tally->functions.at[function];
    struct arena *arena = value_arena(list);
    struct value *card = value_add_object(list, NULL);
    value_add_text(card, "id", plan->anchors[function]);
    card_add_link(card, plan, function);
    value_add_text(card, "place",
                   plan->homes[function] ? ""
                   : record->file != UNKNOWN
                       ? wording_place(arena, tally, record->file, record->line)
                       : wording_object(tally, record->object));
    struct string_list phrases =
        phrases_of_function(arena, plan->selection, function, plan->options.look);
    value_add_texts(card, "totals", phrases.at, phrases.count);
    annotation_add_note(card, "note", plan->options.annotations,
                        annotation_on_function(plan->options.annotations, function));
    add_neighbours(card, plan, function);
}
