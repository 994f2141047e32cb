#include "annotate/analysis/graph/network.h"

#include "annotate/analysis/tally/part.h"

#include <math.h>

enum {
    LEAST_UNITS = 1 << 30,
};

struct gathering {
    struct network *network;
    const struct part *part;
    struct index index;
    struct id_list functions;
    bool marks_recursion;
};

static void gather(struct gathering *gathering, uint32_t location, uint32_t to, int64_t cost)
{
    struct network *network = gathering->network;
    struct id_list *functions = &gathering->functions;
    bool reentered = part_is_reentered(gathering->part->profile, location);
    gathering->marks_recursion |= reentered;
    functions->count = 0;
    paths_list_functions(gathering->part, location, functions);
    struct outlet outlet = {.from = functions->at[--functions->count] * 2 + reentered, .to = to};
    outlet.inlined = paths_descend(&network->inlining, 0, *functions);
    uint32_t id = ARRAY_INTERN(network->outlets, &gathering->index,
                               offsetof(struct outlet, costless), outlet);
    cost = MIN(cost, INT64_MAX / network->scale) * network->scale;
    network->outlets.at[id].cost = decimal_saturating_add(network->outlets.at[id].cost, cost);
}

static int by_node_and_cost(const void *left, const void *right)
{
    const struct outlet *a = left, *b = right;
    if (a->from != b->from)
        return ORDER(a->from, b->from);
    if (a->cost != b->cost)
        return ORDER(a->cost, b->cost);
    return a->to != b->to ? ORDER(a->to, b->to) : ORDER(a->inlined, b->inlined);
}

/* Returns whether the profile tells re-entered activations apart. */
static bool add_outlets(struct network *network, const struct part *part,
                        const struct measure *measure)
{
    const struct profile *profile = part->profile;
    struct gathering gathering = {.network = network, .part = part};
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        int64_t cost = paths_cost(part, measure, costs_read(&profile->self, id));
        if (cost)
            gather(&gathering, id, NO_ID, cost);
    }
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        if (part_real_function(part, arc->site) != UNKNOWN)
            gather(&gathering, arc->site, part->functions[arc->callee] * 2 + arc->reenters,
                   paths_cost(part, measure, costs_read(&profile->arc_costs, id)));
    }
    index_free(&gathering.index);
    free(gathering.functions.at);
    ARRAY_SORT(network->outlets, by_node_and_cost);
    ARRAY_EACH (outlet, network->outlets) {
        outlet->costless = !outlet->cost;
        network->first_outlet[outlet->from + 1]++;
    }
    for (uint32_t node = 0; node < network->node_count; node++)
        network->first_outlet[node + 1] += network->first_outlet[node];
    return gathering.marks_recursion;
}

struct search {
    struct id_list queue;
    uint32_t *reached_by; /* By node: an outlet, plus one. */
};

/* gprof charges a whole cycle to the member that was called. So what a node receives and does not
 * spend goes on, by calls without a cost, to the nearest nodes that spend more than they receive.
 */
static void pass_on(struct network *network, struct search *search, uint32_t start)
{
    int64_t *lacks = network->springs;
    struct outlet *outlets = network->outlets.at;
    search->queue.count = 0;
    ARRAY_PUSH(search->queue, start);
    for (uint32_t i = 0; i < search->queue.count && lacks[start]; i++) {
        uint32_t node = search->queue.at[i];
        int64_t amount = MIN(-lacks[start], MAX(lacks[node], 0));
        lacks[start] += amount;
        lacks[node] -= amount;
        for (uint32_t at = node; amount && at != start;) {
            struct outlet *call = &outlets[search->reached_by[at] - 1];
            call->cost = decimal_saturating_add(call->cost, amount);
            at = call->from;
        }
        for (uint32_t id = network->first_outlet[node];
             id < network->first_outlet[node + 1] && outlets[id].costless; id++) {
            uint32_t to = outlets[id].to;
            if (to != start && !search->reached_by[to]) {
                search->reached_by[to] = id + 1;
                ARRAY_PUSH(search->queue, to);
            }
        }
    }
    /* If some is left, these nodes lead to none that lacks any, and need no second visit. */
    for (uint32_t i = 0; !lacks[start] && i < search->queue.count; i++)
        search->reached_by[search->queue.at[i]] = 0;
}

/* Nodes without a caller come first. Others may lack a little only because figures were rounded,
 * so they get no more than what is left of the total. */
static void find_springs(struct network *network, double total)
{
    int64_t *springs = network->springs;
    AUTO_FREE bool *called = memory_zeroed(network->node_count, sizeof *called);
    ARRAY_EACH (outlet, network->outlets) {
        springs[outlet->from] = decimal_saturating_add(springs[outlet->from], outlet->cost);
        if (outlet->to == NO_ID)
            continue;
        springs[outlet->to] = decimal_saturating_add(springs[outlet->to], -outlet->cost);
        called[outlet->to] |= outlet->to != outlet->from;
    }
    struct search search = {.reached_by = memory_zeroed(network->node_count, sizeof(uint32_t))};
    for (uint32_t node = 0; node < network->node_count; node++)
        if (springs[node] < 0 && !search.reached_by[node])
            pass_on(network, &search, node);
    free(search.queue.at);
    free(search.reached_by);

    double sums[2] = {0};
    for (uint32_t node = 0; node < network->node_count; node++) {
        springs[node] = MAX(springs[node], 0);
        sums[called[node]] += (double)springs[node];
    }
    double room = fmax(total - sums[false], 0);
    for (uint32_t node = 0; sums[true] > room && node < network->node_count; node++)
        if (called[node])
            springs[node] = (int64_t)fmin((double)springs[node] * room / sums[true], 9e18);
}

struct descent {
    struct id_list nodes; /* Each calls the next by its outlet `next`. */
    uint32_t *next;       /* By node. */
    uint32_t *depths;     /* By node: its place in `nodes` plus one, or 0. */
};

/* Takes what they have in common off the calls from `first` on, and goes back to the first of them
 * that is left without cost. */
static void cancel_cycle(struct network *network, struct descent *descent, uint32_t first)
{
    struct id_list *nodes = &descent->nodes;
    int64_t least = INT64_MAX;
    for (uint32_t i = first; i < nodes->count; i++)
        least = MIN(least, network->outlets.at[descent->next[nodes->at[i]]].cost);
    for (uint32_t i = first; i < nodes->count; i++)
        network->outlets.at[descent->next[nodes->at[i]]].cost -= least;
    while (network->outlets.at[descent->next[nodes->at[first]]].cost)
        first++;
    while (nodes->count > first + 1)
        descent->depths[nodes->at[--nodes->count]] = 0;
}

/* Each level of a recursion counts the cost below it again. Taking the same amount off every call
 * of a cycle undoes that, and changes nothing that enters or leaves it. */
static void cancel_cycles(struct network *network, bool only_reentered)
{
    const uint32_t *first = network->first_outlet;
    struct descent descent = {.next = memory_zeroed(network->node_count, sizeof(uint32_t)),
                              .depths = memory_zeroed(network->node_count, sizeof(uint32_t))};
    memcpy(descent.next, first, network->node_count * sizeof *first);
    for (uint32_t start = 0; start < network->node_count; start++) {
        ARRAY_PUSH(descent.nodes, start);
        while (descent.nodes.count) {
            uint32_t node = descent.nodes.at[descent.nodes.count - 1];
            descent.depths[node] = descent.nodes.count;
            if (descent.next[node] == first[node + 1]) {
                descent.depths[node] = 0;
                descent.nodes.count--;
                continue;
            }
            const struct outlet *outlet = &network->outlets.at[descent.next[node]];
            uint32_t to = outlet->to;
            if (!outlet->cost || to == NO_ID || descent.next[to] == first[to + 1] ||
                (only_reentered && !network_is_reentered(to)))
                descent.next[node]++;
            else if (descent.depths[to])
                cancel_cycle(network, &descent, descent.depths[to] - 1);
            else
                ARRAY_PUSH(descent.nodes, to);
        }
    }
    free(descent.nodes.at);
    free(descent.next);
    free(descent.depths);
}

struct network network_of(const struct tally *tally, const struct measure *measure)
{
    int64_t total = measure_count(measure, tally->totals);
    uint32_t node_count = tally->functions.count * 2;
    struct network network = {
        .node_count = node_count,
        .first_outlet = memory_zeroed(node_count + 1, sizeof *network.first_outlet),
        .springs = memory_zeroed(node_count, sizeof *network.springs),
        .inlining = paths_new(),
        .scale = total > 0 && total < LEAST_UNITS ? LEAST_UNITS / total : 1,
    };
    bool marks_recursion = add_outlets(&network, tally_part_of(tally, measure->column), measure);
    find_springs(&network, (double)total * (double)network.scale);
    cancel_cycles(&network, marks_recursion);
    return network;
}

void network_free(struct network *network)
{
    free(network->outlets.at);
    free(network->first_outlet);
    free(network->springs);
    paths_free(&network->inlining);
    *network = (struct network){0};
}
