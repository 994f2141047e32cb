/* Cache misses and mispredicted branches. These rules read self costs, where the tools line up. */
#include "annotate/analysis/findings/inquiry.h"
#include "annotate/analysis/graph/neighbours.h"

const struct miss_event miss_events[] = {
    {FINDING_CACHE_MISSES, "D1mr", "DLmr", "Dr", "reads", "D1mr"},
    {FINDING_CACHE_MISSES, "D1mw", "DLmw", "Dw", "writes", "D1mw"},
    {FINDING_MISPREDICTS, "Bcm", NULL, "Bc", "branches", "Bcm"},
    {FINDING_MISPREDICTS, "Bim", NULL, "Bi", "indirect branches", "Bim"},
    {FINDING_CACHE_MISSES, "L1-dcache-load-misses", "LLC-load-misses", "L1-dcache-loads", "loads",
     "D1mr"},
    {FINDING_CACHE_MISSES, "LLC-load-misses", NULL, "LLC-loads", "LL loads", "DLmr"},
    {FINDING_CACHE_MISSES, "cache-misses", NULL, "cache-references", "cache references", "DLmr"},
    {FINDING_MISPREDICTS, "branch-misses", NULL, "branches", "branches", "Bcm"},
    {0},
};

/* A miss event, and the measures of its own tool that go with it. All but `misses` may be NULL. */
struct witness {
    const struct miss_event *event;
    const struct measure *misses, *deeper, *tries, *instructions, *cycles;
};

static const struct measure *find_beside(const struct inquiry *inquiry, const struct measure *other,
                                         const char *name)
{
    ARRAY_EACH (measure, inquiry->measures->all)
        if (name && measure->tool == other->tool && event_is(measure->name, span_of(name)) &&
            has_shares(inquiry->tally, measure))
            return measure;
    return NULL;
}

static struct witness witness_for(const struct inquiry *inquiry, const struct miss_event *event,
                                  const struct measure *misses)
{
    bool from_perf =
        profile_has(inquiry->tally->columns.at[misses->column].profile, TRAIT_SEES_SYSTEM);
    return (struct witness){
        .event = event,
        .misses = misses,
        .deeper = find_beside(inquiry, misses, event->deeper),
        .tries = find_beside(inquiry, misses, event->tries),
        .instructions = find_beside(inquiry, misses, from_perf ? "instructions" : "Ir"),
        .cycles = find_beside(inquiry, misses, from_perf ? "cycles" : "CEst"),
    };
}

static double count_in(const struct measure *measure, const int64_t *row)
{
    return measure ? (double)measure_count(measure, row) : 0;
}

static struct portion portion_in(const struct inquiry *inquiry, const struct measure *measure,
                                 const int64_t *row)
{
    return (struct portion){measure, measure ? measure_share(measure, inquiry->tally, row) : 0};
}

bool within_skid(const struct tally *tally, uint32_t line, uint32_t other)
{
    const struct tally_line *a = &tally->lines.at[line], *b = &tally->lines.at[other];
    return a->file == b->file && llabs((int64_t)a->number - b->number) <= SKID_LINES;
}

/* A sample lands a little after the instruction that stalled, which can be on a line nearby. */
static void add_time(const struct inquiry *inquiry, struct finding *finding)
{
    const struct tally *tally = inquiry->tally;
    struct spot spot = finding->spot;
    if (!spot.line || !tally_part_of(tally, inquiry->cost->column)->has_lines) {
        finding->time =
            portion_in(inquiry, inquiry->cost, costs_read(&tally->function_self, spot.function));
        return;
    }
    finding->time = portion_in(inquiry, inquiry->cost, costs_read(&tally->line_self, spot.line));
    finding->time_line = spot.line;
    const struct tally_function *function = &tally->functions.at[spot.function];
    for (uint32_t i = 0; i < function->site_count; i++) {
        uint32_t line = tally->sites.at[function->first_site + i].line;
        struct portion time =
            portion_in(inquiry, inquiry->cost, costs_read(&tally->line_self, line));
        if (within_skid(tally, line, spot.line) && time.share > finding->time.share) {
            finding->time = time;
            finding->time_line = line;
        }
    }
}

/* Climbs from the system's code for as long as one caller has most of the cost. */
static struct spot own_caller(const struct inquiry *inquiry, uint32_t function)
{
    enum {
        MOST_STEPS = 16
    };
    const struct tally *tally = inquiry->tally;
    const struct measure *measure = NULL;
    ARRAY_EACH (each, inquiry->measures->all)
        if (!measure && tally_part_of(tally, each->column)->has_inclusive)
            measure = each;
    struct spot spot = {0};
    struct arena arena = {0};
    struct call_graph graph = graph_of(tally);
    for (int step = 0; measure && step < MOST_STEPS && !spot.function; step++) {
        struct neighbours callers = graph_callers(&arena, &graph, measure, function);
        const struct neighbour *most = NULL;
        ARRAY_EACH (caller, callers)
            if (!most && caller->function != function)
                most = caller;
        if (!most || 2 * count_in(measure, most->costs) <=
                         count_in(measure, costs_read(&tally->function_inclusive, function)))
            break;
        function = most->function;
        if (inquiry->owners.causes[function] == CAUSE_OWN)
            spot = (struct spot){function,
                                 is_own_line(&inquiry->owners, most->line) ? most->line : UNKNOWN};
    }
    graph_free(&graph);
    arena_free(&arena);
    return spot;
}

/* Of two findings about the same code, a line's beats its function's, an earlier tool's beats a
 * later one's, and else the costlier stays. */
static void offer(struct inquiry *inquiry, const struct finding *finding)
{
    ARRAY_EACH (other, inquiry->found) {
        if (other->kind != finding->kind)
            continue;
        bool same_tool = other->own.measure->tool == finding->own.measure->tool;
        bool same_line = other->spot.line == finding->spot.line;
        if (other->spot.function != finding->spot.function ||
            (same_tool && !same_line && other->spot.line && finding->spot.line))
            continue;
        if (same_tool && (same_line ? finding->penalty > other->penalty : finding->spot.line != 0))
            *other = *finding;
        return;
    }
    ARRAY_PUSH(inquiry->found, *finding);
}

static void weigh(struct inquiry *inquiry, const struct witness *witness, struct spot spot,
                  const int64_t *row)
{
    const struct tally *tally = inquiry->tally;
    struct portion own = portion_in(inquiry, witness->misses, row);
    double misses = count_in(witness->misses, row), tries = count_in(witness->tries, row);
    if (misses < LEAST_MISSES || !is_solid(tally, own))
        return;
    double near = misses * witness->misses->type->penalty;
    double far = count_in(witness->deeper, row) * PENALTY_FAR;
    struct finding finding = {
        .kind = witness->event->kind,
        .share = witness->cycles ? MIN((near + far) / count_in(witness->cycles, tally->totals), 1)
                                 : own.share,
        .spot = spot,
        .in_system = inquiry->owners.causes[spot.function] == CAUSE_LIBRARY,
        .own = own,
        .deeper = portion_in(inquiry, far >= near ? witness->deeper : NULL, row),
        .instructions = portion_in(inquiry, witness->instructions, row),
        .rate = tries >= misses ? misses / tries : 0,
        .attempts = tries >= misses ? witness->event->attempts : NULL,
        .penalty = near + far,
    };
    if (finding.share < MISS_COST_SHARE || MAX(own.share, finding.deeper.share) < MISS_SHARE)
        return;
    /* A simulated miss may cost nothing on a real processor, which fetches ahead. */
    if (is_trusted_time(tally, inquiry->cost)) {
        add_time(inquiry, &finding);
        finding.share = finding.time.share;
        if (finding.share < MISS_TIME_SHARE)
            return;
    }
    if (finding.in_system)
        finding.caller = own_caller(inquiry, spot.function);
    offer(inquiry, &finding);
}

/* A function is weighed as a whole unless one line has most of its misses. A library's branches
 * are not the user's to change, though the data that it is given is. */
static void hear(struct inquiry *inquiry, const struct witness *witness)
{
    const struct tally *tally = inquiry->tally;
    const enum cause *causes = inquiry->owners.causes;
    uint32_t *functions = tally_line_owners(tally, witness->misses->column);
    bool *narrowed = memory_zeroed(tally->functions.count, sizeof *narrowed);
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        uint32_t function = functions[line];
        if (!is_own_line(&inquiry->owners, line) ||
            (causes[function] != CAUSE_OWN && causes[function] != CAUSE_NO_SYMBOLS))
            continue;
        const int64_t *row = costs_read(&tally->line_self, line);
        narrowed[function] |=
            2 * count_in(witness->misses, row) >
            count_in(witness->misses, costs_read(&tally->function_self, function));
        weigh(inquiry, witness, (struct spot){function, line}, row);
    }
    bool libraries_too = witness->event->kind == FINDING_CACHE_MISSES;
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (!narrowed[id] &&
            (causes[id] == CAUSE_OWN || (libraries_too && causes[id] == CAUSE_LIBRARY)))
            weigh(inquiry, witness, (struct spot){id, UNKNOWN},
                  costs_read(&tally->function_self, id));
    free(narrowed);
    free(functions);
}

void seek_misses(struct inquiry *inquiry)
{
    ARRAY_EACH (measure, inquiry->measures->all) {
        for (const struct miss_event *event = miss_events; event->name; event++) {
            if (!event_is(measure->name, span_of(event->name)) ||
                !has_shares(inquiry->tally, measure))
                continue;
            struct witness witness = witness_for(inquiry, event, measure);
            hear(inquiry, &witness);
        }
    }
}
