#include "annotate/analysis/findings/ledger.h"

#include "annotate/analysis/tally/part.h"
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

struct tracer {
    const struct causes *causes;
    const struct tally *tally;
    const struct part *part;  /* The measure's. */
    const struct part *guide; /* Whose arcs are followed. */
    struct ledger ledger;
    struct index index, call_index;

    bool *calls_own; /* By line: the guide has a call from it to a function of the user's. */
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
    uint32_t host;     /* Then also the real function, or the outermost of the user's in it. */
    struct pool *pool; /* The first on the way from which arcs lead on, or NULL. */
};

/* The measure's count in a row of its own profile. */
static double count_in(const struct tracer *tracer, const struct costs *table, uint32_t row)
{
    const struct measure *measure = tracer->ledger.measure;
    const int64_t *costs = costs_read(table, row);
    if (measure->kind == MEASURE_EVENT)
        return (double)costs[measure->column - tracer->part->first_column];
    double sum = 0;
    for (uint32_t i = 0; i < measure->over.count; i++)
        sum += (double)measure->over.terms[i].weight *
               (double)costs[measure->over.terms[i].column - tracer->part->first_column];
    return sum;
}

static void enter(struct tracer *tracer, const struct trail *trail, double count)
{
    struct ledger *ledger = &tracer->ledger;
    struct spot spot = trail->arrived ? trail->spot : (struct spot){trail->innermost, UNKNOWN};
    bool by_call = trail->arrived && trail->cause != CAUSE_PAGE_FAULTS;
    struct charge key = {.key_function = spot.line ? UNKNOWN : spot.function,
                         .line = spot.line,
                         .callee = by_call ? trail->callee : UNKNOWN,
                         .cause = trail->cause,
                         .traced = trail->arrived};
    uint32_t id =
        ARRAY_INTERN(ledger->charges, &tracer->index, offsetof(struct charge, share), key);
    struct charge *charge = &ledger->charges.at[id];
    charge->share += count;
    charge->estimated |= trail->estimated;
    if (count > charge->largest) {
        charge->largest = count;
        charge->function = spot.function;
        charge->host = trail->host;
    }
    if (trail->arrived) {
        key.callee = trail->callee;
        key.cause = CAUSE_LIBRARY;
        id = ARRAY_INTERN(ledger->calls, &tracer->call_index, offsetof(struct charge, share), key);
        ledger->calls.at[id].share += count;
    }
    ledger->shares[trail->cause] += count;
    ledger->traced[trail->cause] += trail->arrived ? count : 0;
    if (trail->cause == CAUSE_OWN)
        ledger->own[trail->host] += count;
}

static void deposit(struct tracer *tracer, const struct trail *trail, double count)
{
    if (trail->arrived || !trail->pool)
        enter(tracer, trail, count);
    else
        trail->pool->shares[trail->cause] += count;
}

static struct pool *pool_of(const struct tracer *tracer, const struct part *part, uint32_t function)
{
    struct pool *pool = &tracer->pools[tracer->pool_of_function[function]];
    uint32_t alias = tracer->causes->aliases[function];
    if (!pool->reached && part != tracer->guide && alias != NO_ID &&
        tracer->pool_of_alias[alias] != NO_ID)
        pool = &tracer->pools[tracer->pool_of_alias[alias]];
    return pool->reached ? pool : NULL;
}

static void pass_frame(const struct tracer *tracer, struct trail *trail, const struct part *part,
                       uint32_t location)
{
    uint32_t function = part->functions[part->profile->locations.at[location].function];
    uint32_t line = part_line(tracer->tally, part, location);
    enum cause cause = tracer->causes->of[function];
    bool own_line = causes_line_is_own(tracer->causes, line);
    /* A table of lines may name no functions, and a lambda may be inlined in a library's. */
    if (own_line)
        cause = CAUSE_OWN;
    if (tracer->causes->wrappers && tracer->causes->wrappers[function])
        cause = CAUSE_ALLOCATION;
    if (!trail->started)
        *trail = (struct trail){.cause = cause, .innermost = function, .started = true};
    if (cause == CAUSE_OWN) {
        trail->arrived = true;
        trail->spot = (struct spot){function, own_line ? line : UNKNOWN};
        return;
    }
    /* The outermost purpose wins: what printf allocates is the cost of output. */
    if (cause_is_purpose(cause))
        trail->cause = cause;
    if (cause != CAUSE_NO_SYMBOLS || !trail->callee)
        trail->callee = function;
}

static void pass(const struct tracer *tracer, struct trail *trail, const struct part *part,
                 uint32_t location)
{
    uint32_t frame = location;
    do {
        pass_frame(tracer, trail, part, frame);
        frame = part->profile->locations.at[frame].inlined_at;
    } while (frame != UNKNOWN && !trail->arrived);
    trail->host = trail->spot.function;
    for (; frame != UNKNOWN; frame = part->profile->locations.at[frame].inlined_at) {
        uint32_t outer = part->functions[part->profile->locations.at[frame].function];
        trail->host = tracer->causes->of[outer] == CAUSE_OWN ? outer : trail->host;
    }
    uint32_t function = part_real_function(part, location);
    if (!trail->pool && (function != UNKNOWN || part == tracer->guide))
        trail->pool = pool_of(tracer, part, function);
}

static int by_pool_and_caller(const void *left, const void *right)
{
    const struct inflow *a = left, *b = right;
    return a->pool != b->pool ? ORDER(a->pool, b->pool) : ORDER(a->caller, b->caller);
}

/* A library without frame pointers hides its caller, and the stack goes on with that one's, on a
 * line that calls the user's code. On any other line, what is missing is a library's tail call. */
static bool skips_a_caller(const struct tracer *tracer, uint32_t inner, uint32_t outer)
{
    uint32_t caller = part_real_function(tracer->part, outer);
    const struct pool *pool =
        pool_of(tracer, tracer->part, part_real_function(tracer->part, inner));
    uint32_t line = part_line(tracer->tally, tracer->part, outer);
    if (!pool || !tracer->inflows.at || tracer->causes->of[caller] != CAUSE_OWN ||
        (line != UNKNOWN && tracer->guide->has_lines && !tracer->calls_own[line]))
        return false;
    struct inflow wanted = {.pool = (uint32_t)(pool - tracer->pools), .caller = caller};
    return !bsearch(&wanted, tracer->inflows.at, tracer->inflows.count, sizeof wanted,
                    by_pool_and_caller);
}

static void follow_stacks_and_self_costs(struct tracer *tracer)
{
    const struct profile *profile = tracer->part->profile;
    AUTO_FREE double *in_stacks = memory_zeroed(profile->locations.count, sizeof *in_stacks);
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        double count = count_in(tracer, &profile->stack_costs, id);
        const uint32_t *frames = profile->frames.at + profile->stacks.at[id].first;
        if (count <= 0)
            continue;
        struct trail trail = {0};
        for (uint32_t i = 0; i < profile->stacks.at[id].depth && !trail.arrived; i++) {
            if (trail.pool && skips_a_caller(tracer, frames[i - 1], frames[i]))
                break;
            pass(tracer, &trail, tracer->part, frames[i]);
        }
        deposit(tracer, &trail, count);
        in_stacks[frames[0]] += count;
    }
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        double count = count_in(tracer, &profile->self, id) - in_stacks[id];
        if (count <= 0)
            continue;
        struct trail trail = {0};
        pass(tracer, &trail, tracer->part, id);
        deposit(tracer, &trail, count);
    }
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
    return (struct edge){part_real_function(part, arc->site), part->functions[arc->callee]};
}

static void find_pools(struct tracer *tracer)
{
    const enum cause *causes = tracer->causes->of;
    AUTO_FREE ARRAY(struct edge) edges = {0};
    for (uint32_t id = 0; id < tracer->guide->profile->arc_costs.rows; id++) {
        struct edge edge = edge_of(tracer->guide, id);
        if (causes[edge.from] != CAUSE_OWN && causes[edge.to] != CAUSE_OWN)
            ARRAY_PUSH(edges, edge);
    }
    uint32_t count = tracer->tally->functions.count;
    tracer->pool_of_function = cycles_find(count, edges.at, edges.count);
    tracer->pools = memory_zeroed(count, sizeof *tracer->pools);
    tracer->pool_of_alias = memory_zeroed(count, sizeof *tracer->pool_of_alias);
    for (uint32_t alias = 0; alias < count; alias++)
        tracer->pool_of_alias[alias] = NO_ID;
}

static void find_inflows(struct tracer *tracer)
{
    const struct costs *costs = &tracer->guide->profile->arc_costs;
    for (uint32_t id = 0; id < costs->rows; id++) {
        struct edge edge = edge_of(tracer->guide, id);
        struct inflow inflow = {tracer->pool_of_function[edge.to], edge.from, id,
                                tracer->guide == tracer->part ? count_in(tracer, costs, id)
                                                              : (double)costs_read(costs, id)[0]};
        uint32_t site = tracer->guide->profile->arcs.at[id].site;
        tracer->calls_own[part_line(tracer->tally, tracer->guide, site)] |=
            tracer->causes->of[edge.to] == CAUSE_OWN;
        if (tracer->causes->of[edge.to] == CAUSE_OWN || inflow.weight <= 0 ||
            tracer->pool_of_function[edge.from] == inflow.pool)
            continue;
        tracer->pools[inflow.pool].inflow += inflow.weight;
        ARRAY_PUSH(tracer->inflows, inflow);
        uint32_t alias = tracer->causes->aliases[edge.to];
        if (alias == NO_ID)
            continue;
        uint32_t *pool = &tracer->pool_of_alias[alias];
        if (*pool == NO_ID || tracer->pools[*pool].inflow < tracer->pools[inflow.pool].inflow)
            *pool = inflow.pool;
    }
    ARRAY_SORT(tracer->inflows, by_pool);
    for (uint32_t i = tracer->inflows.count; i-- > 0;) {
        uint32_t caller = tracer->inflows.at[i].caller;
        const struct pool *from = &tracer->pools[tracer->pool_of_function[caller]];
        /* A call that costs more than all calls to its caller starts a thread, as clone's does. */
        tracer->pools[tracer->inflows.at[i].pool].reached |=
            tracer->causes->of[caller] == CAUSE_OWN ||
            (from->reached && from->inflow >= tracer->inflows.at[i].weight);
    }
}

static void drain(struct tracer *tracer, const struct inflow *inflow)
{
    const struct arc *arc = &tracer->guide->profile->arcs.at[inflow->arc];
    const struct pool *pool = &tracer->pools[inflow->pool];
    uint32_t callee = tracer->guide->functions[arc->callee];
    enum cause purpose = tracer->causes->of[callee];
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        if (pool->shares[cause] <= 0)
            continue;
        struct trail trail = {.cause = cause_is_purpose(purpose) ? purpose : (enum cause)cause,
                              .innermost = callee,
                              .callee = callee,
                              .started = true,
                              .estimated = tracer->guide != tracer->part};
        pass(tracer, &trail, tracer->guide, arc->site);
        deposit(tracer, &trail, pool->shares[cause] * (inflow->weight / pool->inflow));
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
    ARRAY_EACH (call, ledger->calls)
        call->share /= total;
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
        if (!own->profile->arc_costs.rows && profile_has(part->profile, TRAIT_EVERY_CALL))
            return part;
    return own;
}

struct ledger ledger_of(const struct causes *causes, const struct measure *measure)
{
    const struct tally *tally = causes->tally;
    struct tracer tracer = {
        .causes = causes,
        .tally = tally,
        .part = tally_part_of(tally, measure->column),
        .guide = choose_guide(tally, tally_part_of(tally, measure->column)),
        .calls_own = memory_zeroed(tally->lines.count, sizeof(bool)),
        .ledger = {.measure = measure,
                   .own = memory_zeroed(tally->functions.count, sizeof(double))},
    };
    find_pools(&tracer);
    find_inflows(&tracer);
    follow_stacks_and_self_costs(&tracer);
    ARRAY_EACH (inflow, tracer.inflows)
        drain(&tracer, inflow);
    turn_counts_into_shares(&tracer.ledger, tally);
    ARRAY_SORT(tracer.ledger.charges, largest_first);
    free(tracer.pools);
    free(tracer.pool_of_function);
    free(tracer.pool_of_alias);
    free(tracer.inflows.at);
    free(tracer.calls_own);
    index_free(&tracer.index);
    index_free(&tracer.call_index);
    return tracer.ledger;
}

double ledger_call_share(const struct ledger *ledger, const struct charge *charge)
{
    ARRAY_EACH (call, ledger->calls)
        if (charge->traced && call->key_function == charge->key_function &&
            call->line == charge->line && call->callee == charge->callee)
            return call->share;
    return charge->share;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->charges.at);
    free(ledger->calls.at);
    free(ledger->own);
    *ledger = (struct ledger){0};
}
