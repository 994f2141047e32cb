#include "annotate/analysis/graph/arc_paths.h"

#include "annotate/analysis/graph/network.h"
#include "parsers/base/cycles.h"

enum {
    /* Less than one of so many parts of the total is not split, or paths would multiply. */
    GRAINS = 20000,
    GRAINS_OF_A_CYCLE = 20,
    /* Once there are so many paths, less than a grain is not followed at all. */
    ENOUGH_PATHS = 100000,
    /* Of a path's calls, how many may enter a running function as though it were not. */
    MOST_MISFITS = 32,
};

/* Cost that has come to a node by one path. With none, it marks the return from that node. */
struct visit {
    uint32_t node, path, misfits;
    int64_t cost;
};

/* The outlets that a visit tries, in order. */
enum fit {
    FIT_NOW_OR_NEVER, /* The way into a function of the same cycle, which later would re-enter. */
    FIT_POSSIBLE,
    FIT_IMPOSSIBLE, /* It says that the callee is running, or is not, and the path disagrees. */
    FIT_COUNT,
};

struct tracing {
    struct network network; /* Its outlets keep the cost that is not handed out yet. */
    struct paths paths;
    uint32_t *components; /* By node. */
    uint32_t *running;    /* By function: how often it is on the path. */
    uint32_t *first_open; /* By node: the outlets before it are used up. */
    ARRAY(struct visit) visits;
    struct id_list inlined;
    int64_t grain;
};

/* Rare calls, such as an error handler's, would join nearly everything in one cycle. */
static uint32_t *find_components(const struct network *network, int64_t least_cost)
{
    AUTO_FREE ARRAY(struct edge) edges = {0};
    ARRAY_EACH (outlet, network->outlets)
        if (outlet->to != NO_ID && outlet->cost > least_cost)
            ARRAY_PUSH(edges, (struct edge){outlet->from, outlet->to});
    return cycles_find(network->node_count, edges.at, edges.count);
}

static enum fit fit_of(const struct tracing *tracing, const struct outlet *outlet)
{
    if (outlet->to == NO_ID)
        return FIT_POSSIBLE;
    bool reenters = network_is_reentered(outlet->to);
    if (reenters != (tracing->running[network_function(outlet->to)] > 0))
        return FIT_IMPOSSIBLE;
    return !reenters && network_is_reentered(outlet->from) &&
                   tracing->components[outlet->from] == tracing->components[outlet->to]
               ? FIT_NOW_OR_NEVER
               : FIT_POSSIBLE;
}

static void end_path(struct tracing *tracing, uint32_t path, int64_t cost)
{
    tracing->paths.all.at[path].self += (double)cost / (double)tracing->network.scale;
}

static void take(struct tracing *tracing, struct visit *visit, struct outlet *outlet, int64_t cost)
{
    const struct path *steps = tracing->network.inlining.all.at;
    visit->cost -= cost;
    outlet->cost -= cost;
    tracing->inlined.count = 0;
    for (uint32_t step = outlet->inlined; step; step = steps[step].parent)
        ARRAY_PUSH(tracing->inlined, steps[step].function);
    uint32_t path = paths_descend(&tracing->paths, visit->path, tracing->inlined);
    if (outlet->to == NO_ID) {
        end_path(tracing, path, cost);
        return;
    }
    bool misfit = !network_is_reentered(outlet->to) && fit_of(tracing, outlet) == FIT_IMPOSSIBLE;
    path = paths_child(&tracing->paths, path, network_function(outlet->to));
    ARRAY_PUSH(tracing->visits, (struct visit){outlet->to, path, visit->misfits + misfit, cost});
}

/* In proportion to what the outlets have left. Portions below the grain are saved up for the next
 * outlet, and what does not fit there goes to the first that have room. */
static void share_out(struct tracing *tracing, struct visit *visit, enum fit fit)
{
    struct network *network = &tracing->network;
    struct outlet *first = network->outlets.at + tracing->first_open[visit->node];
    struct outlet *end = network->outlets.at + network->first_outlet[visit->node + 1];
    double room = 0, owed = 0;
    for (struct outlet *outlet = first; visit->cost >= tracing->grain && outlet < end; outlet++)
        room += fit_of(tracing, outlet) == fit ? (double)outlet->cost : 0;
    double part = room > (double)visit->cost ? (double)visit->cost / room : 0;
    for (struct outlet *outlet = first; part > 0 && outlet < end; outlet++) {
        if (fit_of(tracing, outlet) != fit)
            continue;
        owed += (double)outlet->cost * part;
        int64_t cost = MIN(visit->cost, outlet->cost);
        cost = owed + 1 < (double)cost ? (int64_t)owed + 1 : cost;
        if (cost && owed >= (double)tracing->grain) {
            owed -= (double)cost;
            take(tracing, visit, outlet, cost);
        }
    }
    for (struct outlet *outlet = first; visit->cost && outlet < end; outlet++)
        if (outlet->cost && fit_of(tracing, outlet) == fit)
            take(tracing, visit, outlet, MIN(visit->cost, outlet->cost));
    for (; first < end && !first->cost; first++)
        tracing->first_open[visit->node]++;
}

static bool is_followed(const struct tracing *tracing, struct visit visit)
{
    return visit.misfits < MOST_MISFITS &&
           (visit.cost >= tracing->grain || tracing->paths.all.count < ENOUGH_PATHS);
}

static void trace(struct tracing *tracing)
{
    while (tracing->visits.count) {
        struct visit visit = tracing->visits.at[--tracing->visits.count];
        if (!visit.cost) {
            tracing->running[network_function(visit.node)]--;
            continue;
        }
        tracing->running[network_function(visit.node)]++;
        ARRAY_PUSH(tracing->visits, (struct visit){.node = visit.node});
        for (enum fit fit = 0; fit < FIT_COUNT && visit.cost && is_followed(tracing, visit); fit++)
            share_out(tracing, &visit, fit);
        if (visit.cost)
            end_path(tracing, paths_child(&tracing->paths, visit.path, PATHS_OTHERS), visit.cost);
    }
}

static void note_untraced(struct tracing *tracing)
{
    const struct network *network = &tracing->network;
    ARRAY_EACH (outlet, network->outlets) {
        struct path path = {.function = outlet->inlined
                                            ? network->inlining.all.at[outlet->inlined].function
                                            : network_function(outlet->from),
                            .self = (double)outlet->cost / (double)network->scale};
        if (outlet->to == NO_ID && outlet->cost)
            ARRAY_PUSH(tracing->paths.untraced, path);
    }
}

struct paths paths_from_arcs(const struct tally *tally, const struct measure *measure)
{
    struct tracing tracing = {.network = network_of(tally, measure), .paths = paths_new()};
    struct network *network = &tracing.network;
    tracing.running = memory_zeroed(tally->functions.count, sizeof *tracing.running);
    tracing.first_open = memory_zeroed(network->node_count, sizeof *tracing.first_open);
    memcpy(tracing.first_open, network->first_outlet, network->node_count * sizeof(uint32_t));
    tracing.grain = measure_count(measure, tally->totals) * network->scale / GRAINS;
    tracing.components = find_components(network, tracing.grain * GRAINS_OF_A_CYCLE);
    for (uint32_t node = 0; node < network->node_count; node++) {
        if (!network->springs[node])
            continue;
        uint32_t path = paths_child(&tracing.paths, 0, network_function(node));
        ARRAY_PUSH(tracing.visits, (struct visit){node, path, 0, network->springs[node]});
    }
    trace(&tracing);
    note_untraced(&tracing);
    network_free(network);
    free(tracing.components);
    free(tracing.running);
    free(tracing.first_open);
    free(tracing.visits.at);
    free(tracing.inlined.at);
    return tracing.paths;
}
