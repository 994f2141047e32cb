/* Cache misses and mispredicted branches. These rules read self costs, where the tools line up. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/graph/neighbours.h"

static const double LEAST_MISSES = 10000;
static const double LEAST_PART = 0.15;        /* A spot's, of all misses. */
static const double LEAST_CYCLE_SHARE = 0.05; /* The penalty of a spot's misses, over all cycles. */
static const double LEAST_TIME_SHARE = 0.1;   /* At the spot, where time was sampled. */
/* The same for a whole run's counters, and the shortest run that is judged. */
static const double LEAST_RUN_SHARE = 0.1, LEAST_RUN_CYCLES = 1e8;

/* A miss event, and the measures of its own tool that go with it. All but `misses` may be NULL. */
struct miss_measures {
    const struct measure *misses, *deeper, *tries, *instructions, *cycles;
};

/* A spot whose misses matter. */
struct stall {
    struct miss_measures by; /* Without `deeper`, unless those cost the most. */
    struct spot spot;
    const int64_t *row;
    double penalty; /* In cycles. */
    double share;
    uint32_t time_line; /* Where time was sampled: the line that has `share`, or UNKNOWN for the
                           function. */
};

ARRAY_TYPE(stalls, struct stall);

static const struct measure *find_beside(const struct inquiry *inquiry, const struct measure *other,
                                         const char *name)
{
    ARRAY_EACH (measure, inquiry->measures->all)
        if (name && measure->tool == other->tool && event_is(measure->name, span_of(name)) &&
            inquiry_has_shares(inquiry, measure))
            return measure;
    return NULL;
}

static double count_in(const struct measure *measure, const int64_t *row)
{
    return measure ? (double)measure_count(measure, row) : 0;
}

static double share_in(const struct inquiry *inquiry, const struct measure *measure,
                       const int64_t *row)
{
    return measure ? measure_share(measure, inquiry->tally, row) : 0;
}

/* A sample lands a little after the instruction that stalled, which can be on a line nearby. */
static void rank_by_time(const struct inquiry *inquiry, struct stall *stall)
{
    const struct tally *tally = inquiry->tally;
    struct spot spot = stall->spot;
    if (!spot.line || !tally_part_of(tally, inquiry->cost->column)->has_lines) {
        stall->share =
            share_in(inquiry, inquiry->cost, costs_read(&tally->function_self, spot.function));
        return;
    }
    stall->share = share_in(inquiry, inquiry->cost, stall->row);
    stall->time_line = spot.line;
    const struct tally_function *function = &tally->functions.at[spot.function];
    for (uint32_t i = 0; i < function->site_count; i++) {
        uint32_t line = tally->sites.at[function->first_site + i].line;
        double share = share_in(inquiry, inquiry->cost, costs_read(&tally->line_self, line));
        if (inquiry_within_skid(inquiry, line, spot.line) && share > stall->share) {
            stall->share = share;
            stall->time_line = line;
        }
    }
}

/* Of two stalls in the same code, a line's beats its function's, an earlier tool's beats a later
 * one's, and else the costlier stays. */
static void offer(struct stalls *stalls, const struct stall *stall)
{
    ARRAY_EACH (other, *stalls) {
        bool same_tool = other->by.misses->tool == stall->by.misses->tool;
        bool same_line = other->spot.line == stall->spot.line;
        if (other->spot.function != stall->spot.function ||
            (same_tool && !same_line && other->spot.line && stall->spot.line))
            continue;
        if (same_tool && (same_line ? stall->penalty > other->penalty : stall->spot.line != 0))
            *other = *stall;
        return;
    }
    ARRAY_PUSH(*stalls, *stall);
}

static void weigh(const struct inquiry *inquiry, struct stalls *stalls,
                  const struct miss_measures *by, struct spot spot, const int64_t *row)
{
    double misses = count_in(by->misses, row), part = share_in(inquiry, by->misses, row);
    if (misses < LEAST_MISSES || !inquiry_is_solid(inquiry, by->misses, part))
        return;
    double near = misses * by->misses->type->penalty, far = count_in(by->deeper, row) * PENALTY_FAR;
    struct stall stall = {*by, spot, row, near + far, part, UNKNOWN};
    if (by->cycles)
        stall.share = MIN(stall.penalty / count_in(by->cycles, inquiry->tally->totals), 1);
    if (far < near)
        stall.by.deeper = NULL;
    /* The simulated cache may be kinder than the real one, which the clock then shows. */
    bool is_seen = by->misses->type->role == ROLE_CACHE_MISSES &&
                   inquiry_stalls(inquiry, by->instructions, row);
    if ((stall.share < LEAST_CYCLE_SHARE && !is_seen) ||
        MAX(part, share_in(inquiry, stall.by.deeper, row)) < LEAST_PART)
        return;
    /* A simulated miss may cost nothing on a real processor, which fetches ahead. */
    if (inquiry_is_trusted_time(inquiry, inquiry->cost)) {
        rank_by_time(inquiry, &stall);
        if (stall.share < LEAST_TIME_SHARE)
            return;
    }
    offer(stalls, &stall);
}

/* A function is weighed as a whole unless one line has most of its misses, and enough to be named.
 * A library's branches are not the user's to change, though the data that it is given is. */
static void weigh_spots(const struct inquiry *inquiry, struct stalls *stalls,
                        const struct measure *misses)
{
    const struct tally *tally = inquiry->tally;
    const struct event_type *type = misses->type;
    const struct miss_measures by = {
        .misses = misses,
        .deeper = find_beside(inquiry, misses, type->deeper),
        .tries = find_beside(inquiry, misses, type->tries),
        .instructions = find_beside(inquiry, misses, type->simulated ? "Ir" : "instructions"),
        .cycles = find_beside(inquiry, misses, type->simulated ? EVENT_ESTIMATED_CYCLES : "cycles"),
    };
    const enum cause *causes = inquiry->causes.of;
    AUTO_FREE uint32_t *functions = tally_line_owners(tally, misses->column);
    AUTO_FREE bool *narrowed = memory_zeroed(tally->functions.count, sizeof *narrowed);
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        uint32_t function = functions[line];
        if (!causes_line_is_own(&inquiry->causes, line) ||
            (causes[function] != CAUSE_OWN && causes[function] != CAUSE_NO_SYMBOLS))
            continue;
        const int64_t *row = costs_read(&tally->line_self, line);
        narrowed[function] |= share_in(inquiry, misses, row) >= LEAST_PART &&
                              2 * count_in(misses, row) >
                                  count_in(misses, costs_read(&tally->function_self, function));
        weigh(inquiry, stalls, &by, (struct spot){function, line}, row);
    }
    bool libraries_too = type->role == ROLE_CACHE_MISSES;
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (!narrowed[id] &&
            (causes[id] == CAUSE_OWN || (libraries_too && causes[id] == CAUSE_LIBRARY)))
            weigh(inquiry, stalls, &by, (struct spot){id, UNKNOWN},
                  costs_read(&tally->function_self, id));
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
    AUTO(arena) arena = {0};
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
        if (inquiry->causes.of[function] == CAUSE_OWN)
            spot = inquiry_own_spot(inquiry, function, most->line);
    }
    graph_free(&graph);
    return spot;
}

static void say_rate(struct inquiry *inquiry, const struct event_type *type, double misses,
                     double tries)
{
    if (tries >= misses)
        SAY(inquiry, " (%s of its %s %s)", sentence_percent(inquiry, misses / tries),
            type->attempts, type->role == ROLE_MISPREDICTS ? "go wrong" : "miss");
}

static void say_share(struct inquiry *inquiry, const char *lead, const struct measure *measure,
                      const int64_t *row)
{
    if (measure)
        SAY(inquiry, " %s %s", lead,
            sentence_share(inquiry, measure, share_in(inquiry, measure, row)));
}

static void report(struct inquiry *inquiry, const struct stall *stall)
{
    struct spot spot = stall->spot;
    const struct miss_measures *by = &stall->by;
    bool in_library = inquiry->causes.of[spot.function] == CAUSE_LIBRARY;
    struct spot caller = in_library ? own_caller(inquiry, spot.function) : (struct spot){0};
    SAY(inquiry, "%s", sentence_spot(inquiry, spot, !in_library));
    if (caller.function)
        SAY(inquiry, ", reached mostly from %s,", sentence_spot(inquiry, caller, true));
    say_share(inquiry, "has", by->misses, stall->row);
    say_share(inquiry, "and", by->deeper, stall->row);
    say_share(inquiry, "on", by->instructions, stall->row);
    say_rate(inquiry, by->misses->type, count_in(by->misses, stall->row),
             count_in(by->tries, stall->row));
    if (inquiry_is_trusted_time(inquiry, inquiry->cost)) {
        if (stall->time_line == spot.line)
            SAY(inquiry, ", and");
        else if (stall->time_line)
            SAY(inquiry, "; %s beside it", sentence_line(inquiry, stall->time_line));
        else
            SAY(inquiry, "; %s", sentence_function(inquiry, spot.function));
        SAY(inquiry, " takes %s", sentence_share(inquiry, inquiry->cost, stall->share));
    }
    inquiry_add(inquiry, stall->share, caller.function ? caller : spot);
    ARRAY_PUSH(inquiry->explained,
               (struct explained){spot, stall->time_line != UNKNOWN, in_library, caller});
}

static void seek_in_run(struct inquiry *inquiry, struct counter_run run, enum event_role role)
{
    double cycles = counter_value(run, "cycles"), worst_share = 0;
    const struct event_type *worst = NULL;
    for (const struct event_type *type = NULL;
         cycles >= LEAST_RUN_CYCLES && (type = event_next_type(type));) {
        double share = MIN(counter_value(run, type->name) * type->penalty / cycles, 1);
        if (type->role == role && type->tries && share > worst_share) {
            worst = type;
            worst_share = share;
        }
    }
    if (!worst || worst_share < LEAST_RUN_SHARE)
        return;
    double misses = counter_value(run, worst->name);
    SAY(inquiry, "%s has %s %s", sentence_run(inquiry, run), sentence_count(inquiry, misses),
        counter_named(run, worst->name)->name);
    say_rate(inquiry, worst, misses, counter_value(run, worst->tries));
    SAY(inquiry, ", which may cost up to %s of its cycles", sentence_percent(inquiry, worst_share));
    inquiry_add(inquiry, worst_share, (struct spot){0});
}

/* Whole-run counters speak only where no profile gives a place. */
static void seek(struct inquiry *inquiry, enum event_role role)
{
    AUTO_FREE struct stalls stalls = {0};
    ARRAY_EACH (measure, inquiry->measures->all)
        if (inquiry->cost && measure->type->role == role && measure->type->tries &&
            inquiry_has_shares(inquiry, measure))
            weigh_spots(inquiry, &stalls, measure);
    ARRAY_EACH (stall, stalls)
        report(inquiry, stall);
    for (struct counter_run run = {0}; !stalls.count && counter_next_run(inquiry->counted, &run);)
        seek_in_run(inquiry, run, role);
}

static void seek_cache_misses(struct inquiry *inquiry)
{
    seek(inquiry, ROLE_CACHE_MISSES);
}

static void seek_branch_misses(struct inquiry *inquiry)
{
    seek(inquiry, ROLE_MISPREDICTS);
}

const struct rule rule_cache_misses = {
    .kind = "cache-misses",
    .hint = "Walk memory in the order it is laid out, work in blocks, or make the data smaller.",
    .seek = seek_cache_misses,
    .explains = true,
};

const struct rule rule_branch_misses = {
    .kind = "branch-misses",
    .hint = "Sort or group the data, or compute the result without a branch.",
    .seek = seek_branch_misses,
    .explains = true,
};
