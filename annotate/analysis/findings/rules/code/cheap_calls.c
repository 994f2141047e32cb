/* A small function of the user's is called very often. */
#include "annotate/analysis/findings/rule.h"

#include <math.h>

static const int64_t LEAST_CALLS = 100000;
static const double LEAST_SHARE = 0.1; /* Of self cost. */
/* Of one call, with its callees. */
static const double MOST_INSTRUCTIONS = 50, MOST_NANOSECONDS = 20;

static const struct measure *per_call_measure(const struct inquiry *inquiry)
{
    ARRAY_EACH (measure, inquiry->measures->all)
        if (tally_part_of(inquiry->tally, measure->column)->has_call_counts &&
            inquiry_has_shares(inquiry, measure) &&
            (measure->type->role == ROLE_INSTRUCTIONS || event_seconds_per(measure->unit) > 0))
            return measure;
    return NULL;
}

/* Names the user's spot that makes over half of a function's calls, if there is one. */
static void say_caller(struct inquiry *inquiry, uint32_t function, int64_t calls, uint32_t column)
{
    const struct tally *tally = inquiry->tally;
    for (uint32_t id = 0; id < tally->calls.count; id++) {
        const struct call *call = &tally->calls.at[id];
        if (call->callee == function && call->caller != function &&
            inquiry->causes.of[call->caller] == CAUSE_OWN &&
            tally_call_count(tally, &tally->call_counts, id, column) > calls / 2) {
            SAY(inquiry, ", mostly from %s",
                sentence_spot(inquiry, inquiry_own_spot(inquiry, call->caller, call->line), true));
            return;
        }
    }
}

static void weigh(struct inquiry *inquiry, const struct measure *measure, struct spot spot)
{
    const struct tally *tally = inquiry->tally;
    const int64_t *self = costs_read(&tally->function_self, spot.function);
    double share = measure_share(inquiry->cost, tally, self);
    int64_t calls = tally_call_count(tally, &tally->function_calls, spot.function, measure->column);
    if (calls < LEAST_CALLS || share < LEAST_SHARE || inquiry_stalls(inquiry, measure, self) ||
        !inquiry_is_solid(inquiry, inquiry->cost, share) || inquiry_is_explained(inquiry, spot))
        return;
    const int64_t *inclusive = costs_read(&tally->function_inclusive, spot.function);
    double each =
        decimal_to_double((struct decimal){measure_count(measure, inclusive), measure->scale}) /
        (double)calls;
    double seconds = event_seconds_per(measure->unit);
    if (each > (seconds > 0 ? MOST_NANOSECONDS * 1e-9 / seconds : MOST_INSTRUCTIONS) ||
        !inquiry_is_solid(inquiry, measure, measure_share(measure, tally, inclusive)))
        return;
    SAY(inquiry, "%s has %s in %s calls of ", sentence_spot(inquiry, spot, true),
        sentence_share(inquiry, inquiry->cost, share), sentence_count(inquiry, (double)calls));
    if (seconds > 0)
        SAY(inquiry, "%.2g ns each", each * seconds * 1e9);
    else
        SAY(inquiry, "%s each", number_counted(inquiry->arena, llround(each), "instruction"));
    say_caller(inquiry, spot.function, calls, measure->column);
    inquiry_add(inquiry, share, spot);
    ARRAY_PUSH(inquiry->explained, (struct explained){.spot = spot});
}

static void seek(struct inquiry *inquiry)
{
    const struct measure *measure = inquiry->cost ? per_call_measure(inquiry) : NULL;
    for (uint32_t id = 1; measure && id < inquiry->tally->functions.count; id++)
        if (inquiry->causes.of[id] == CAUSE_OWN)
            weigh(inquiry, measure, (struct spot){id, UNKNOWN});
}

const struct rule rule_cheap_calls = {
    .kind = "cheap-calls",
    .hint = "Call it less often, or let the compiler inline it (-O2, -flto).",
    .seek = seek,
    .explains = true,
};
