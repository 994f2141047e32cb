#include "annotate/analysis/findings_ledger.h"

#include "annotate/analysis/cycles.h"
#include "annotate/analysis/inclusive.h"

struct clerk {
    const struct owners *owners;
    const struct tally *tally;
    const struct part *part;
    struct ledger ledger;
    struct index index;
    double total;
};

/* A walk outwards from where cost was spent, up to the first frame of the user's. */
struct trail {
    enum cause cause;
    uint32_t innermost, callee;
    bool started, arrived;
    struct spot spot;
};

static double share_in(const struct clerk *clerk, const struct costs *table, uint32_t row)
{
    const struct measure *measure = clerk->ledger.measure;
    const int64_t *costs = costs_read(table, row);
    if (measure->kind == MEASURE_EVENT)
        return (double)costs[measure->column - clerk->part->first_column] / clerk->total;
    double sum = 0;
    for (uint32_t i = 0; i < measure->over.count; i++)
        sum += (double)measure->over.terms[i].weight *
               (double)costs[measure->over.terms[i].column - clerk->part->first_column];
    return sum / clerk->total;
}

static void enter(struct clerk *clerk, const struct trail *trail, double share)
{
    struct ledger *ledger = &clerk->ledger;
    struct spot spot = trail->arrived ? trail->spot : (struct spot){trail->innermost, UNKNOWN};
    struct charge key = {.key_function = spot.line ? UNKNOWN : spot.function,
                         .line = spot.line,
                         .cause = trail->cause,
                         .traced = trail->arrived};
    uint32_t id =
        index_intern(&clerk->index, KEYED(ledger->charges, offsetof(struct charge, share)), &key);
    if (id == ledger->charges.count)
        ARRAY_PUSH(ledger->charges, key);
    struct charge *charge = &ledger->charges.at[id];
    charge->share += share;
    if (share > charge->largest) {
        charge->largest = share;
        charge->function = spot.function;
        charge->callee = trail->callee;
    }
    ledger->shares[trail->cause] += share;
    ledger->traced[trail->cause] += trail->arrived ? share : 0;
    if (trail->cause == CAUSE_OWN)
        ledger->own[spot.function] += share;
}

/* What cost of the cause `inner` counts as, once it has passed through a frame of `outer`. The
 * outermost purpose wins: what printf allocates is the cost of output. */
static enum cause passed_through(enum cause inner, enum cause outer)
{
    return is_purpose(outer) ? outer : inner;
}

static void pass_frame(const struct clerk *clerk, struct trail *trail, uint32_t location)
{
    uint32_t function =
        clerk->part->functions[clerk->part->profile->locations.at[location].function];
    uint32_t line = line_of(clerk->tally, clerk->part, location);
    enum cause cause = clerk->owners->causes[function];
    bool own_line = is_own_line(clerk->owners, line);
    /* A table of lines may name no functions. */
    if (cause == CAUSE_NO_SYMBOLS && own_line)
        cause = CAUSE_OWN;
    if (!trail->started)
        *trail = (struct trail){.cause = cause, .innermost = function, .started = true};
    if (cause == CAUSE_OWN) {
        trail->arrived = true;
        trail->spot = (struct spot){function, own_line ? line : UNKNOWN};
    } else if (is_purpose(cause) || !is_purpose(trail->cause)) {
        trail->cause = passed_through(trail->cause, cause);
        trail->callee = function;
    }
}

static void pass(const struct clerk *clerk, struct trail *trail, uint32_t location)
{
    do {
        pass_frame(clerk, trail, location);
        location = clerk->part->profile->locations.at[location].inlined_at;
    } while (location != UNKNOWN && !trail->arrived);
}

/* Takes what the stacks hold out of `unstacked`. */
static void follow_stacks(struct clerk *clerk, double *unstacked)
{
    const struct profile *profile = clerk->part->profile;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        double share = share_in(clerk, &profile->stack_costs, id);
        const uint32_t *frames = profile->frames.at + profile->stacks.at[id].first;
        if (share <= 0)
            continue;
        struct trail trail = {0};
        for (uint32_t i = 0; i < profile->stacks.at[id].depth && !trail.arrived; i++)
            pass(clerk, &trail, frames[i]);
        enter(clerk, &trail, share);
        unstacked[frames[0]] -= share;
    }
}

/* The system's functions that call each other in a cycle, or else one of them. Arcs into it share
 * its cost in proportion to their own. That leaves out what it spends in callbacks to the user's
 * code, which the arcs hold too. */
struct pool {
    double shares[CAUSE_COUNT];
    double inflow;
};

struct inflow {
    uint32_t pool, arc;
    double weight;
};

struct pools {
    uint32_t *of_function;
    struct pool *at;
    ARRAY(struct inflow) inflows; /* Callees come before their callers. */
};

static int by_pool(const void *left, const void *right)
{
    const struct inflow *a = left, *b = right;
    return a->pool != b->pool ? ORDER(a->pool, b->pool) : ORDER(a->arc, b->arc);
}

static struct pools find_pools(const struct clerk *clerk)
{
    const struct profile *profile = clerk->part->profile;
    const enum cause *causes = clerk->owners->causes;
    ARRAY(struct edge) edges = {0};
    ARRAY_EACH (arc, profile->arcs) {
        struct edge edge = {real_function(clerk->part, arc->site),
                            clerk->part->functions[arc->callee]};
        if (causes[edge.from] != CAUSE_OWN && causes[edge.to] != CAUSE_OWN)
            ARRAY_PUSH(edges, edge);
    }
    uint32_t count = clerk->tally->functions.count;
    struct pools pools = {.of_function = find_components(count, edges.at, edges.count),
                          .at = memory_zeroed(count, sizeof *pools.at)};
    free(edges.at);
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
        uint32_t callee = clerk->part->functions[profile->arcs.at[id].callee];
        uint32_t caller = real_function(clerk->part, profile->arcs.at[id].site);
        struct inflow inflow = {pools.of_function[callee], id,
                                share_in(clerk, &profile->arc_costs, id)};
        if (causes[callee] == CAUSE_OWN || inflow.weight <= 0 ||
            pools.of_function[caller] == inflow.pool)
            continue;
        pools.at[inflow.pool].inflow += inflow.weight;
        ARRAY_PUSH(pools.inflows, inflow);
    }
    ARRAY_SORT(pools.inflows, by_pool);
    return pools;
}

/* Charges the user's code if the trail has reached it, and else leaves the cost with the pool. */
static void deposit(struct clerk *clerk, struct pools *pools, const struct trail *trail,
                    uint32_t location, double share)
{
    struct pool *pool = &pools->at[pools->of_function[real_function(clerk->part, location)]];
    if (trail->arrived || pool->inflow <= 0)
        enter(clerk, trail, share);
    else
        pool->shares[trail->cause] += share;
}

static void drain(struct clerk *clerk, struct pools *pools, const struct inflow *inflow)
{
    const struct arc *arc = &clerk->part->profile->arcs.at[inflow->arc];
    const struct pool *pool = &pools->at[inflow->pool];
    uint32_t callee = clerk->part->functions[arc->callee];
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        if (pool->shares[cause] <= 0)
            continue;
        struct trail trail = {
            .cause = (enum cause)cause, .innermost = callee, .callee = callee, .started = true};
        pass(clerk, &trail, arc->site);
        deposit(clerk, pools, &trail, arc->site,
                pool->shares[cause] * inflow->weight / pool->inflow);
    }
}

static void follow_arcs(struct clerk *clerk, const double *unstacked)
{
    /* What is left when the stacks are taken out of a sum of shares. */
    static const double rounding = 1e-12;
    struct pools pools = find_pools(clerk);
    for (uint32_t id = 0; id < clerk->part->profile->self.rows; id++) {
        if (unstacked[id] < rounding)
            continue;
        struct trail trail = {0};
        pass(clerk, &trail, id);
        deposit(clerk, &pools, &trail, id, unstacked[id]);
    }
    ARRAY_EACH (inflow, pools.inflows)
        drain(clerk, &pools, inflow);
    free(pools.of_function);
    free(pools.at);
    free(pools.inflows.at);
}

static int largest_first(const void *left, const void *right)
{
    const struct charge *a = left, *b = right;
    if (a->share != b->share)
        return ORDER(b->share, a->share);
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    return a->function != b->function ? ORDER(a->function, b->function) : ORDER(a->cause, b->cause);
}

struct ledger ledger_of(const struct owners *owners, const struct measure *measure)
{
    const struct tally *tally = owners->tally;
    struct clerk clerk = {
        .owners = owners,
        .tally = tally,
        .part = tally_part_of(tally, measure->column),
        .ledger = {.measure = measure,
                   .own = memory_zeroed(tally->functions.count, sizeof(double))},
        .total = (double)measure_count(measure, tally->totals),
    };
    const struct profile *profile = clerk.part->profile;
    double *unstacked = memory_zeroed(profile->locations.count, sizeof *unstacked);
    for (uint32_t id = 0; id < profile->self.rows; id++)
        unstacked[id] = share_in(&clerk, &profile->self, id);
    follow_stacks(&clerk, unstacked);
    follow_arcs(&clerk, unstacked);
    free(unstacked);
    index_free(&clerk.index);
    ARRAY_SORT(clerk.ledger.charges, largest_first);
    return clerk.ledger;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->charges.at);
    free(ledger->own);
    *ledger = (struct ledger){0};
}
