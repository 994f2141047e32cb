#include "parsers/filter/under.h"

#include "parsers/base/cycles.h"

#include <assert.h>

/* The calls between components of the call graph, and what each component costs in all. As nothing
 * tells how cost went round a cycle, its functions count as one. */
struct graph {
    const struct profile *profile;
    uint32_t *component; /* By function. */
    ARRAY(struct crossing) crossings;
    double *whole; /* By component and then event. */
};

struct crossing {
    uint32_t from, to, arc;
};

static int callees_first(const void *left, const void *right)
{
    const struct crossing *a = left, *b = right;
    return a->from != b->from ? ORDER(a->from, b->from) : ORDER(a->arc, b->arc);
}

static double *row_of(const struct profile *profile, double *table, uint32_t id)
{
    return table + (size_t)id * profile->events.count;
}

static double *new_table(const struct profile *profile)
{
    return memory_zeroed((size_t)profile->functions.count * profile->events.count, sizeof(double));
}

static void add_row(const struct profile *profile, double *sum, const int64_t *costs,
                    const double *shares)
{
    assert(sum);
    for (uint32_t event = 0; event < profile->events.count; event++)
        sum[event] += (double)MAX(costs[event], 0) * (shares ? shares[event] : 1);
}

static void divide(const struct graph *graph, double *table, uint32_t component)
{
    double *row = row_of(graph->profile, table, component);
    const double *whole = row_of(graph->profile, graph->whole, component);
    for (uint32_t event = 0; event < graph->profile->events.count; event++)
        row[event] = whole[event] > 0 ? MIN(row[event] / whole[event], 1) : 0;
}

/* Calls out of marked code are no edges: all that they lead to lies under it anyway. */
static struct graph graph_of(const struct under *under)
{
    const struct profile *profile = under->profile;
    ARRAY(struct edge) edges = {0};
    ARRAY_EACH (arc, profile->arcs)
        if (!under->locations[arc->site])
            ARRAY_PUSH(edges,
                       (struct edge){profile_real_function(profile, arc->site), arc->callee});
    struct graph graph = {.profile = profile,
                          .component = cycles_find(profile->functions.count, edges.at, edges.count),
                          .whole = new_table(profile)};
    free(edges.at);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        add_row(profile,
                row_of(profile, graph.whole, graph.component[profile_real_function(profile, id)]),
                costs_read(&profile->self, id), NULL);
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        struct crossing crossing = {graph.component[profile_real_function(profile, arc->site)],
                                    graph.component[arc->callee], id};
        if (crossing.from == crossing.to && !under->locations[arc->site])
            continue;
        ARRAY_PUSH(graph.crossings, crossing);
        add_row(profile, row_of(profile, graph.whole, crossing.from),
                costs_read(&profile->arc_costs, id), NULL);
    }
    ARRAY_SORT(graph.crossings, callees_first);
    return graph;
}

static double *find_above(const struct under *under, const struct graph *graph)
{
    const struct profile *profile = under->profile;
    double *above = new_table(profile);
    ARRAY_EACH (crossing, graph->crossings)
        if (under->locations[profile->arcs.at[crossing->arc].site])
            add_row(profile, row_of(profile, above, crossing->to),
                    costs_read(&profile->arc_costs, crossing->arc), NULL);
    uint32_t next = graph->crossings.count;
    for (uint32_t component = profile->functions.count; component-- > 0;) {
        divide(graph, above, component);
        for (; next && graph->crossings.at[next - 1].from == component; next--) {
            const struct crossing *crossing = &graph->crossings.at[next - 1];
            if (!under->locations[profile->arcs.at[crossing->arc].site])
                add_row(profile, row_of(profile, above, crossing->to),
                        costs_read(&profile->arc_costs, crossing->arc),
                        row_of(profile, above, component));
        }
    }
    return above;
}

static double *find_below(const struct under *under, const struct graph *graph)
{
    const struct profile *profile = under->profile;
    double *below = new_table(profile);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        if (under->locations[id])
            add_row(profile,
                    row_of(profile, below, graph->component[profile_real_function(profile, id)]),
                    costs_read(&profile->self, id), NULL);
    for (uint32_t component = 0, next = 0; component < profile->functions.count; component++) {
        for (; next < graph->crossings.count && graph->crossings.at[next].from == component;
             next++) {
            const struct crossing *crossing = &graph->crossings.at[next];
            bool marked = under->locations[profile->arcs.at[crossing->arc].site];
            add_row(profile, row_of(profile, below, component),
                    costs_read(&profile->arc_costs, crossing->arc),
                    marked ? NULL : row_of(profile, below, crossing->to));
        }
        divide(graph, below, component);
    }
    return below;
}

/* Takes the table. */
static double *by_function(const struct graph *graph, double *by_component)
{
    const struct profile *profile = graph->profile;
    double *table = new_table(profile);
    for (uint32_t id = 0; id < profile->functions.count; id++)
        memcpy(row_of(profile, table, id), row_of(profile, by_component, graph->component[id]),
               profile->events.count * sizeof *table);
    free(by_component);
    return table;
}

struct under under_functions(const struct profile *profile, const bool *functions)
{
    struct under under = {.profile = profile};
    if (!functions)
        return under;
    under.locations = memory_zeroed(profile->locations.count, sizeof(bool));
    for (uint32_t id = 1; id < profile->locations.count; id++)
        for (uint32_t at = id; at != UNKNOWN && !under.locations[id];
             at = profile->locations.at[at].inlined_at)
            under.locations[id] = functions[profile->locations.at[at].function];
    if (profile->stacks.count)
        return under;
    struct graph graph = graph_of(&under);
    under.above = by_function(&graph, find_above(&under, &graph));
    under.below = by_function(&graph, find_below(&under, &graph));
    free(graph.component);
    free(graph.crossings.at);
    free(graph.whole);
    return under;
}

void under_free(struct under *under)
{
    free(under->locations);
    free(under->above);
    free(under->below);
}

double under_share(const struct under *under, uint32_t location, uint32_t callee, uint32_t event)
{
    const struct profile *profile = under->profile;
    if (under->locations[location])
        return 1;
    double above = row_of(profile, under->above, profile_real_function(profile, location))[event];
    double below = callee == NO_ID ? 0 : row_of(profile, under->below, callee)[event];
    return above + (1 - above) * below;
}
