/* Where the user's code spends its cost, and what it has the system do. */
#include "annotate/analysis/findings/inquiry.h"

static const struct measure *per_call_measure(const struct inquiry *inquiry)
{
    ARRAY_EACH (measure, inquiry->measures->all) {
        const struct part *part = tally_part_of(inquiry->tally, measure->column);
        if (part->has_call_counts && has_shares(inquiry->tally, measure) &&
            (strcmp(measure->name, "Ir") == 0 || event_seconds_per(measure->unit) > 0))
            return measure;
    }
    return NULL;
}

static int64_t count_of_call(const struct tally *tally, uint32_t call,
                             const struct measure *measure)
{
    return tally_call_count(tally, &tally->call_counts, call, measure->column);
}

/* The user's spot that makes over half of a function's calls, if there is one. */
static struct spot main_caller(const struct inquiry *inquiry, const struct finding *finding)
{
    const struct tally *tally = inquiry->tally;
    for (uint32_t id = 0; id < tally->calls.count; id++) {
        const struct call *call = &tally->calls.at[id];
        if (call->callee == finding->spot.function && call->caller != call->callee &&
            inquiry->owners.causes[call->caller] == CAUSE_OWN &&
            count_of_call(tally, id, finding->call_measure) > finding->calls / 2)
            return (struct spot){call->caller,
                                 is_own_line(&inquiry->owners, call->line) ? call->line : UNKNOWN};
    }
    return (struct spot){0};
}

/* Whether the spot lies in a function, be that the real one or one that is inlined there. */
static bool lies_in(const struct tally *tally, struct spot spot, uint32_t function)
{
    const struct tally_function *real = &tally->functions.at[spot.function];
    for (uint32_t i = 0; spot.line && i < real->site_count; i++) {
        const struct site *site = &tally->sites.at[real->first_site + i];
        if (site->line == spot.line && site->inner == function)
            return true;
    }
    return spot.function == function;
}

static bool accounts_for(const struct tally *tally, const struct finding *finding, struct spot spot)
{
    if (!spot.line || !finding->spot.line)
        return lies_in(tally, finding->spot, spot.function);
    return finding->time_line ? within_skid(tally, finding->spot.line, spot.line)
                              : finding->spot.line == spot.line;
}

/* Whether a finding so far accounts for a line; or, for no line, for a part of the function. */
static bool is_explained(const struct inquiry *inquiry, struct spot spot)
{
    ARRAY_EACH (finding, inquiry->found)
        if (accounts_for(inquiry->tally, finding, spot))
            return true;
    return false;
}

void seek_cheap_calls(struct inquiry *inquiry)
{
    const struct tally *tally = inquiry->tally;
    const struct measure *measure = per_call_measure(inquiry);
    if (!measure)
        return;
    double seconds = event_seconds_per(measure->unit);
    double most = seconds > 0 ? CHEAP_NANOSECONDS * 1e-9 / seconds : CHEAP_INSTRUCTIONS;
    for (uint32_t id = 1; id < tally->functions.count; id++) {
        struct portion own = {inquiry->cost, measure_share(inquiry->cost, tally,
                                                           costs_read(&tally->function_self, id))};
        int64_t calls = tally_call_count(tally, &tally->function_calls, id, measure->column);
        struct spot spot = {id, UNKNOWN};
        if (inquiry->owners.causes[id] != CAUSE_OWN || calls < CHEAP_CALLS ||
            own.share < CHEAP_SHARE || !is_solid(tally, own) || is_explained(inquiry, spot))
            continue;
        struct decimal cost = {measure_count(measure, costs_read(&tally->function_inclusive, id)),
                               measure->scale};
        struct finding finding = {
            .kind = FINDING_CHEAP_CALLS,
            .share = own.share,
            .spot = spot,

            .own = own,
            .calls = calls,
            .call_measure = measure,
            .call_cost = decimal_to_double(cost) / (double)calls,
        };
        struct portion counted = {
            measure, measure_share(measure, tally, costs_read(&tally->function_inclusive, id))};
        if (finding.call_cost > most || !is_solid(tally, counted))
            continue;
        finding.caller = main_caller(inquiry, &finding);
        ARRAY_PUSH(inquiry->found, finding);
    }
}

static void add_top_line(const struct ledger *ledger, struct finding *finding)
{
    ARRAY_EACH (charge, ledger->charges) {
        if (charge->cause == CAUSE_OWN && charge->function == finding->spot.function &&
            charge->line && charge->share >= finding->share * TOP_LINE_PART) {
            finding->top_line = charge->line;
            finding->top_share = charge->share;
            return;
        }
    }
}

static void offer_hot(struct inquiry *inquiry, struct spot spot, double share)
{
    struct finding finding = {
        .kind = spot.line ? FINDING_HOT_LINE : FINDING_HOT_FUNCTION,
        .share = share,
        .spot = spot,

        .own = {inquiry->cost, share},
    };
    if (!is_solid(inquiry->tally, finding.own) || is_explained(inquiry, spot))
        return;
    if (!spot.line)
        add_top_line(&inquiry->ledger, &finding);
    ARRAY_PUSH(inquiry->found, finding);
}

void seek_hot_code(struct inquiry *inquiry)
{
    const struct ledger *ledger = &inquiry->ledger;
    ARRAY_EACH (charge, ledger->charges)
        if (charge->cause == CAUSE_OWN && charge->line && charge->share >= HOT_LINE_SHARE)
            offer_hot(inquiry, spot_of(charge), charge->share);
    for (uint32_t id = 1; id < inquiry->tally->functions.count; id++)
        if (ledger->own[id] >= HOT_FUNCTION_SHARE)
            offer_hot(inquiry, (struct spot){id, UNKNOWN}, ledger->own[id]);
}

static int64_t calls_behind(const struct tally *tally, const struct charge *charge,
                            const struct measure *measure)
{
    int64_t calls = 0;
    for (uint32_t id = 0; id < tally->calls.count; id++) {
        const struct call *call = &tally->calls.at[id];
        if (call->callee == charge->callee &&
            (charge->line ? call->line == charge->line : call->caller == charge->function))
            calls = decimal_saturating_add(calls, count_of_call(tally, id, measure));
    }
    return calls;
}

/* Starting a process takes many instructions that no line of the user's can save. */
static bool is_notable(const struct inquiry *inquiry, double share)
{
    const struct tally *tally = inquiry->tally;
    if (strcmp(tally->columns.at[inquiry->cost->column].event->name, "Ir") == 0)
        return share * (double)measure_count(inquiry->cost, tally->totals) >= LEAST_INSTRUCTIONS;
    return is_solid(tally, (struct portion){inquiry->cost, share});
}

static struct spending spending_of(const struct inquiry *inquiry, const struct charge *charge)
{
    return (struct spending){
        .spot = spot_of(charge),
        .share = charge->share,
        .traced = charge->traced,
        .estimated = charge->estimated,
        .indirect =
            is_purpose(charge->cause) && !is_purpose(inquiry->owners.causes[charge->callee]),
        .callee = charge->callee,
        .calls = charge->callee ? calls_behind(inquiry->tally, charge, inquiry->cost) : 0,
    };
}

static struct finding finding_for(const struct inquiry *inquiry, enum finding_kind kind,
                                  const struct charge *charge, double share)
{
    return (struct finding){
        .kind = kind,
        .share = share,
        .spot = spot_of(charge),
        .in_system = !charge->traced,
        .own = {inquiry->cost, share},
        .spendings = {spending_of(inquiry, charge)},
    };
}

static bool misses_in_library(const struct inquiry *inquiry, struct spot spot)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == FINDING_CACHE_MISSES && finding->in_system &&
            (finding->spot.function == spot.function ||
             (finding->caller.function == spot.function && finding->caller.line == spot.line)))
            return true;
    return false;
}

/* Library calls have no one remedy, so each costly spot is a finding of its own. */
static void seek_library_calls(struct inquiry *inquiry)
{
    ARRAY_EACH (charge, inquiry->ledger.charges)
        if (charge->cause == CAUSE_LIBRARY && charge->share >= LIBRARY_SHARE &&
            is_notable(inquiry, charge->share) && !misses_in_library(inquiry, spot_of(charge)))
            ARRAY_PUSH(inquiry->found,
                       finding_for(inquiry, FINDING_LIBRARY, charge, charge->share));
}

static bool library_is_named(const struct inquiry *inquiry)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == FINDING_LIBRARY || finding->in_system)
            return true;
    return false;
}

/* Names the user's spots, unless they have too little of the cause to stand for it. */
static void add_cause(struct inquiry *inquiry, enum finding_kind kind, enum cause cause)
{
    const struct ledger *ledger = &inquiry->ledger;
    bool traced = ledger->traced[cause] > ledger->shares[cause] * TRACED_PART;
    struct finding *finding = NULL;
    ARRAY_EACH (charge, ledger->charges) {
        if (charge->cause != cause || charge->traced != traced)
            continue;
        if (finding) {
            if (traced && charge->share >= CAUSE_SHARE)
                finding->spendings[1] = spending_of(inquiry, charge);
            return;
        }
        ARRAY_PUSH(inquiry->found, finding_for(inquiry, kind, charge, ledger->shares[cause]));
        finding = &inquiry->found.at[inquiry->found.count - 1];
    }
}

void seek_causes(struct inquiry *inquiry)
{
    static const struct {
        enum cause cause;
        enum finding_kind kind;
        double least_share;
    } rules[] = {
        {CAUSE_LIBRARY, FINDING_LIBRARY, ALL_LIBRARIES_SHARE},
        {CAUSE_ALLOCATION, FINDING_ALLOCATION, CAUSE_SHARE},
        {CAUSE_IO, FINDING_IO, CAUSE_SHARE},
        {CAUSE_PAGE_FAULTS, FINDING_PAGE_FAULTS, CAUSE_SHARE},
        {CAUSE_KERNEL, FINDING_KERNEL, CAUSE_SHARE},
        {CAUSE_INSTRUMENTATION, FINDING_INSTRUMENTATION, CAUSE_SHARE},
        {CAUSE_NO_SYMBOLS, FINDING_NO_SYMBOLS, NO_SYMBOLS_SHARE},
    };
    seek_library_calls(inquiry);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        double share = inquiry->ledger.shares[rules[i].cause];
        if (share >= rules[i].least_share && is_notable(inquiry, share) &&
            !(rules[i].cause == CAUSE_LIBRARY && library_is_named(inquiry)))
            add_cause(inquiry, rules[i].kind, rules[i].cause);
    }
}
