/* The builder's results go unchecked here: each sum is part of one that the original holds. */
#include "annotate/export/callgrind_graph.h"

#include "parsers/model/builder.h"

struct flattening {
    const struct profile *profile;
    struct callgrind_graph graph;
    uint32_t *seen_in; /* By function: the number of the last stack that had it. */
    uint32_t stack_number;
    ARRAY(struct arc) arcs; /* Of the stack at hand. */
};

/* Other kinds of address would be taken for linked ones, or for that of the call itself. */
static bool keeps_address(const struct location *location, const struct function *function)
{
    return !(location->flags & LOCATION_RETURN_ADDRESS) &&
           location->address_kind ==
               (function->object == UNKNOWN ? ADDRESS_RUN_TIME : ADDRESS_LINKED);
}

static uint32_t flat_location(struct flattening *flattening, uint32_t id, bool reentered)
{
    const struct profile *profile = flattening->profile;
    const struct location *inner = &profile->locations.at[id];
    const struct location *outer = profile_outermost(profile, id);
    struct location flat = {
        .address =
            keeps_address(inner, &profile->functions.at[outer->function]) ? inner->address : 0,
        .function = outer->function,
        .file = inner->file,
        .line = inner->line,
        .flags = reentered || ((inner->flags | outer->flags) & LOCATION_REENTERED)
                     ? LOCATION_REENTERED
                     : 0,
    };
    return build_location(flattening->graph.flat, flat);
}

static int compare_arcs(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    if (a->site != b->site)
        return ORDER(a->site, b->site);
    return a->callee != b->callee ? ORDER(a->callee, b->callee) : ORDER(a->reenters, b->reenters);
}

static void add_stack(struct flattening *flattening, const uint32_t *frames, uint32_t depth,
                      const int64_t *costs)
{
    struct profile *flat = flattening->graph.flat;
    uint32_t number = ++flattening->stack_number, site = NO_ID;
    flattening->arcs.count = 0;
    while (depth--) {
        uint32_t function = profile_outermost(flattening->profile, frames[depth])->function;
        bool reenters = flattening->seen_in[function] == number;
        flattening->seen_in[function] = number;
        if (site != NO_ID)
            ARRAY_PUSH(flattening->arcs, (struct arc){site, function, reenters, 0});
        else
            for (uint32_t i = 0; i < flat->events.count; i++)
                costs_write(&flattening->graph.uncalled, function)[i] += costs[i];
        site = flat_location(flattening, frames[depth], reenters);
    }
    build_self(flat, site, costs);
    /* A deep recursion repeats an arc. It counts once, so that no arc exceeds the total. */
    ARRAY_SORT(flattening->arcs, compare_arcs);
    ARRAY_EACH (arc, flattening->arcs)
        if (arc == flattening->arcs.at || compare_arcs(arc - 1, arc))
            build_arc(flat, *arc, costs);
}

static void add_stacks_and_self(struct flattening *flattening)
{
    const struct profile *profile = flattening->profile;
    uint32_t width = profile->events.count;
    struct costs in_stacks = {.width = width};
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        const uint32_t *frames = profile->frames.at + profile->stacks.at[id].first;
        const int64_t *costs = costs_read(&profile->stack_costs, id);
        add_stack(flattening, frames, profile->stacks.at[id].depth, costs);
        for (uint32_t i = 0; i < width; i++)
            costs_write(&in_stacks, frames[0])[i] += costs[i];
    }
    int64_t rest[LIMIT_EVENTS];
    for (uint32_t id = 0; id < profile->locations.count; id++) {
        for (uint32_t i = 0; i < width; i++)
            rest[i] = costs_read(&profile->self, id)[i] - costs_read(&in_stacks, id)[i];
        if (!profile->stacks.count)
            build_self(flattening->graph.flat, flat_location(flattening, id, false), rest);
        else if (costs_any(rest, width))
            add_stack(flattening, &id, 1, rest);
    }
    costs_free(&in_stacks);
}

static void keep_called_roots(struct callgrind_graph *graph)
{
    struct costs kept = {.width = graph->uncalled.width};
    ARRAY_EACH (arc, graph->flat->arcs)
        if (!arc->reenters && arc->callee < graph->uncalled.rows)
            memcpy(costs_write(&kept, arc->callee), costs_read(&graph->uncalled, arc->callee),
                   kept.width * sizeof *kept.at);
    costs_free(&graph->uncalled);
    graph->uncalled = kept;
}

static void add_arcs_and_jumps(struct flattening *flattening)
{
    const struct profile *profile = flattening->profile;
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        struct arc arc = profile->arcs.at[id];
        arc.site = flat_location(flattening, arc.site, false);
        build_arc(flattening->graph.flat, arc, costs_read(&profile->arc_costs, id));
    }
    ARRAY_EACH (original, profile->jumps) {
        struct jump jump = *original;
        jump.site = flat_location(flattening, jump.site, false);
        build_jump(flattening->graph.flat, jump);
    }
}

struct callgrind_graph callgrind_graph_of(const struct profile *profile)
{
    struct flattening flattening = {
        .profile = profile,
        .graph = {.flat = profile_new(profile->producer, profile->detail, profile->origin),
                  .uncalled = {.width = profile->events.count}},
        .seen_in = memory_zeroed(profile->functions.count, sizeof *flattening.seen_in),
    };
    ARRAY_EACH (event, profile->events)
        build_event(flattening.graph.flat, span_of(event->name), event->kind);
    add_stacks_and_self(&flattening);
    keep_called_roots(&flattening.graph);
    add_arcs_and_jumps(&flattening);
    free(flattening.seen_in);
    free(flattening.arcs.at);
    return flattening.graph;
}

void callgrind_graph_free(struct callgrind_graph *graph)
{
    profile_free(graph->flat);
    costs_free(&graph->uncalled);
}
