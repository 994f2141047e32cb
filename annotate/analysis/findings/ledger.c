#include "annotate/analysis/findings/ledger.h"

#include "annotate/analysis/tally/inclusive.h"
#include "parsers/base/cycles.h"

/* The system's functions that call each other in a cycle, or else one of them. The arcs into it
 * share what it has gathered, in proportion to their own cost. Charging their cost itself would
 * count a callback to the user's code twice. */
struct pool {
    double shares[CAUSE_COUNT];
    double inflow;
    bool reached; /* From the user's code. If not, its cost stays where it was spent. */
};

struct inflow {
    uint32_t pool, caller, arc;
    double weight;
};

struct clerk {
    const struct owners *owners;
    const struct tally *tally;
    const struct part *part;  /* The measure's. */
    const struct part *guide; /* Whose arcs are followed. */
    struct ledger ledger;
    struct index index;

    struct pool *pools;
    uint32_t *pool_of_function, *pool_of_alias;
    ARRAY(struct inflow) inflows; /* Callees come before their callers. */
};

/* A walk outwards from where cost was spent, up to the first frame of the user's. */
struct trail {
    enum cause cause;
    uint32_t innermost, callee;
    bool started, arrived, estimated;
    struct spot spot;  /* Once it has arrived. */
    struct pool *pool; /* The first on the way from which arcs lead on, or NULL. */
};

/* The measure's count in a row of its own profile. */
static double count_in(const struct clerk *clerk, const struct costs *table, uint32_t row)
{
    const struct measure *measure = clerk->ledger.measure;
    const int64_t *costs = costs_read(table, row);
    if (measure->kind == MEASURE_EVENT)
        return (double)costs[measure->column - clerk->part->first_column];
    double sum = 0;
    for (uint32_t i = 0; i < measure->over.count; i++)
        sum += (double)measure->over.terms[i].weight *
               (double)costs[measure->over.terms[i].column - clerk->part->first_column];
    return sum;
}

static void enter(struct clerk *clerk, const struct trail *trail, double count)
{
    struct ledger *ledger = &clerk->ledger;
    struct spot spot = trail->arrived ? trail->spot : (struct spot){trail->innermost, UNKNOWN};
    bool by_call = trail->arrived && trail->cause != CAUSE_PAGE_FAULTS;
    struct charge key = {.key_function = spot.line ? UNKNOWN : spot.function,
                         .line = spot.line,
                         .callee = by_call ? trail->callee : UNKNOWN,
                         .cause = trail->cause,
                         .traced = trail->arrived};
    uint32_t id =
        index_intern(&clerk->index, KEYED(ledger->charges, offsetof(struct charge, share)), &key);
    if (id == ledger->charges.count)
        ARRAY_PUSH(ledger->charges, key);
    struct charge *charge = &ledger->charges.at[id];
    charge->share += count;
    charge->estimated |= trail->estimated;
    if (count > charge->largest) {
        charge->largest = count;
        charge->function = spot.function;
    }
    ledger->shares[trail->cause] += count;
    ledger->traced[trail->cause] += trail->arrived ? count : 0;
    if (trail->cause == CAUSE_OWN)
        ledger->own[spot.function] += count;
}

static void deposit(struct clerk *clerk, const struct trail *trail, double count)
{
    if (trail->arrived || !trail->pool)
        enter(clerk, trail, count);
    else
        trail->pool->shares[trail->cause] += count;
}

static struct pool *pool_of(const struct clerk *clerk, const struct part *part, uint32_t function)
{
    struct pool *pool = &clerk->pools[clerk->pool_of_function[function]];
    uint32_t alias = clerk->owners->aliases[function];
    if (!pool->reached && part != clerk->guide && alias != NO_ID &&
        clerk->pool_of_alias[alias] != NO_ID)
        pool = &clerk->pools[clerk->pool_of_alias[alias]];
    return pool->reached ? pool : NULL;
}

static void pass_frame(const struct clerk *clerk, struct trail *trail, const struct part *part,
                       uint32_t location)
{
    uint32_t function = part->functions[part->profile->locations.at[location].function];
    uint32_t line = line_of(clerk->tally, part, location);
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
        return;
    }
    /* The outermost purpose wins: what printf allocates is the cost of output. */
    if (is_purpose(cause))
        trail->cause = cause;
    if (cause != CAUSE_NO_SYMBOLS || !trail->callee)
        trail->callee = function;
}

static void pass(const struct clerk *clerk, struct trail *trail, const struct part *part,
                 uint32_t location)
{
    uint32_t frame = location;
    do {
        pass_frame(clerk, trail, part, frame);
        frame = part->profile->locations.at[frame].inlined_at;
    } while (frame != UNKNOWN && !trail->arrived);
    uint32_t function = real_function(part, location);
    if (!trail->pool && (function != UNKNOWN || part == clerk->guide))
        trail->pool = pool_of(clerk, part, function);
}

static int by_pool_and_caller(const void *left, const void *right)
{
    const struct inflow *a = left, *b = right;
    return a->pool != b->pool ? ORDER(a->pool, b->pool) : ORDER(a->caller, b->caller);
}

/* A library without frame pointers hides its caller, and the stack goes on with that one's. */
static bool skips_a_caller(const struct clerk *clerk, uint32_t inner, uint32_t outer)
{
    uint32_t caller = real_function(clerk->part, outer);
    const struct pool *pool = pool_of(clerk, clerk->part, real_function(clerk->part, inner));
    if (!pool || !clerk->inflows.at || clerk->owners->causes[caller] != CAUSE_OWN)
        return false;
    struct inflow wanted = {.pool = (uint32_t)(pool - clerk->pools), .caller = caller};
    return !bsearch(&wanted, clerk->inflows.at, clerk->inflows.count, sizeof wanted,
                    by_pool_and_caller);
}

static void follow_stacks_and_self_costs(struct clerk *clerk)
{
    const struct profile *profile = clerk->part->profile;
    double *in_stacks = memory_zeroed(profile->locations.count, sizeof *in_stacks);
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        double count = count_in(clerk, &profile->stack_costs, id);
        const uint32_t *frames = profile->frames.at + profile->stacks.at[id].first;
        if (count <= 0)
            continue;
        struct trail trail = {0};
        for (uint32_t i = 0; i < profile->stacks.at[id].depth && !trail.arrived; i++) {
            if (trail.pool && skips_a_caller(clerk, frames[i - 1], frames[i]))
                break;
            pass(clerk, &trail, clerk->part, frames[i]);
        }
        deposit(clerk, &trail, count);
        in_stacks[frames[0]] += count;
    }
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        double count = count_in(clerk, &profile->self, id) - in_stacks[id];
        if (count <= 0)
            continue;
        struct trail trail = {0};
        pass(clerk, &trail, clerk->part, id);
        deposit(clerk, &trail, count);
    }
    free(in_stacks);
}

static int by_pool(const void *left, const void *right)
{
    const struct inflow *a = left, *b = right;
    int order = by_pool_and_caller(a, b);
    return order ? order : ORDER(a->arc, b->arc);
}

static struct edge edge_of(const struct part *part, uint32_t id)
{
    const struct arc *arc = &part->profile->arcs.at[id];
    return (struct edge){real_function(part, arc->site), part->functions[arc->callee]};
}

static void find_pools(struct clerk *clerk)
{
    const enum cause *causes = clerk->owners->causes;
    ARRAY(struct edge) edges = {0};
    for (uint32_t id = 0; id < clerk->guide->profile->arc_costs.rows; id++) {
        struct edge edge = edge_of(clerk->guide, id);
        if (causes[edge.from] != CAUSE_OWN && causes[edge.to] != CAUSE_OWN)
            ARRAY_PUSH(edges, edge);
    }
    uint32_t count = clerk->tally->functions.count;
    clerk->pool_of_function = find_components(count, edges.at, edges.count);
    clerk->pools = memory_zeroed(count, sizeof *clerk->pools);
    clerk->pool_of_alias = memory_zeroed(count, sizeof *clerk->pool_of_alias);
    for (uint32_t alias = 0; alias < count; alias++)
        clerk->pool_of_alias[alias] = NO_ID;
    free(edges.at);
}

static void find_inflows(struct clerk *clerk)
{
    const struct costs *costs = &clerk->guide->profile->arc_costs;
    for (uint32_t id = 0; id < costs->rows; id++) {
        struct edge edge = edge_of(clerk->guide, id);
        struct inflow inflow = {clerk->pool_of_function[edge.to], edge.from, id,
                                clerk->guide == clerk->part ? count_in(clerk, costs, id)
                                                            : (double)costs_read(costs, id)[0]};
        if (clerk->owners->causes[edge.to] == CAUSE_OWN || inflow.weight <= 0 ||
            clerk->pool_of_function[edge.from] == inflow.pool)
            continue;
        clerk->pools[inflow.pool].inflow += inflow.weight;
        ARRAY_PUSH(clerk->inflows, inflow);
        uint32_t alias = clerk->owners->aliases[edge.to];
        if (alias == NO_ID)
            continue;
        uint32_t *pool = &clerk->pool_of_alias[alias];
        if (*pool == NO_ID || clerk->pools[*pool].inflow < clerk->pools[inflow.pool].inflow)
            *pool = inflow.pool;
    }
    ARRAY_SORT(clerk->inflows, by_pool);
    for (uint32_t i = clerk->inflows.count; i-- > 0;) {
        uint32_t caller = clerk->inflows.at[i].caller;
        clerk->pools[clerk->inflows.at[i].pool].reached |=
            clerk->owners->causes[caller] == CAUSE_OWN ||
            clerk->pools[clerk->pool_of_function[caller]].reached;
    }
}

static void drain(struct clerk *clerk, const struct inflow *inflow)
{
    const struct arc *arc = &clerk->guide->profile->arcs.at[inflow->arc];
    const struct pool *pool = &clerk->pools[inflow->pool];
    uint32_t callee = clerk->guide->functions[arc->callee];
    enum cause purpose = clerk->owners->causes[callee];
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        if (pool->shares[cause] <= 0)
            continue;
        struct trail trail = {.cause = is_purpose(purpose) ? purpose : (enum cause)cause,
                              .innermost = callee,
                              .callee = callee,
                              .started = true,
                              .estimated = clerk->guide != clerk->part};
        pass(clerk, &trail, clerk->guide, arc->site);
        deposit(clerk, &trail, pool->shares[cause] * (inflow->weight / pool->inflow));
    }
}

static int largest_first(const void *left, const void *right)
{
    const struct charge *a = left, *b = right;
    if (a->share != b->share)
        return ORDER(b->share, a->share);
    if (a->line != b->line)
        return ORDER(a->line, b->line);
    if (a->function != b->function)
        return ORDER(a->function, b->function);
    return a->callee != b->callee ? ORDER(a->callee, b->callee) : ORDER(a->cause, b->cause);
}

static void turn_counts_into_shares(struct ledger *ledger, const struct tally *tally)
{
    double total = (double)measure_count(ledger->measure, tally->totals);
    ARRAY_EACH (charge, ledger->charges)
        charge->share /= total;
    for (uint32_t function = 0; function < tally->functions.count; function++)
        ledger->own[function] /= total;
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        ledger->shares[cause] /= total;
        ledger->traced[cause] /= total;
    }
}

static const struct part *choose_guide(const struct tally *tally, const struct part *own)
{
    ARRAY_EACH (part, tally->parts)
        if (!own->profile->arc_costs.rows && part->profile->tool == TOOL_CALLGRIND)
            return part;
    return own;
}

struct ledger ledger_of(const struct owners *owners, const struct measure *measure)
{
    const struct tally *tally = owners->tally;
    struct clerk clerk = {
        .owners = owners,
        .tally = tally,
        .part = tally_part_of(tally, measure->column),
        .guide = choose_guide(tally, tally_part_of(tally, measure->column)),
        .ledger = {.measure = measure,
                   .own = memory_zeroed(tally->functions.count, sizeof(double))},
    };
    find_pools(&clerk);
    find_inflows(&clerk);
    follow_stacks_and_self_costs(&clerk);
    ARRAY_EACH (inflow, clerk.inflows)
        drain(&clerk, inflow);
    turn_counts_into_shares(&clerk.ledger, tally);
    ARRAY_SORT(clerk.ledger.charges, largest_first);
    free(clerk.pools);
    free(clerk.pool_of_function);
    free(clerk.pool_of_alias);
    free(clerk.inflows.at);
    index_free(&clerk.index);
    return clerk.ledger;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->charges.at);
    free(ledger->own);
    *ledger = (struct ledger){0};
}
