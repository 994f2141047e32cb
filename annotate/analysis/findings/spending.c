#include "annotate/analysis/findings/spending.h"

#include "annotate/analysis/findings/sentence.h"
#include "annotate/symbols/names/spelling.h"

static const double LEAST_INSTRUCTIONS = 1e6;
/* The part of a cause that the user's spots need, to stand for it. */
static const double TRACED_PART = 0.25;
static const double NEARLY_ALL = 0.9;
/* The share of the cost that a second spot needs, to be named. */
static const double SECOND_SHARE = 0.1;

bool spending_is_notable(const struct inquiry *inquiry, double share)
{
    const struct tally *tally = inquiry->tally;
    const struct event_type *type =
        event_type_of(span_of(tally->columns.at[inquiry->cost->column].event->name));
    if (type->role == ROLE_INSTRUCTIONS && type->simulated)
        return share * (double)measure_count(inquiry->cost, tally->totals) >= LEAST_INSTRUCTIONS;
    return inquiry_is_solid(inquiry, inquiry->cost, share);
}

static int64_t calls_behind(const struct inquiry *inquiry, const struct charge *charge)
{
    const struct tally *tally = inquiry->tally;
    int64_t calls = 0;
    for (uint32_t id = 0; id < tally->calls.count; id++) {
        const struct call *call = &tally->calls.at[id];
        if (call->callee == charge->callee &&
            (charge->line ? call->line == charge->line : call->caller == charge->function))
            calls = decimal_saturating_add(
                calls, tally_call_count(tally, &tally->call_counts, id, inquiry->cost->column));
    }
    return calls;
}

/* " in 1.00M calls to malloc", or " by way of push" if that only calls what has the purpose. */
static void say_callee(struct inquiry *inquiry, const struct charge *charge)
{
    if (name_is_missing(inquiry->tally->functions.at[charge->callee].name))
        return;
    bool indirect =
        cause_is_purpose(charge->cause) && !cause_is_purpose(inquiry->causes.of[charge->callee]);
    int64_t calls = calls_behind(inquiry, charge);
    SAY(inquiry, indirect ? " by way of " : " in ");
    if (calls > 1)
        SAY(inquiry, "%s calls to ", sentence_count(inquiry, (double)calls));
    SAY(inquiry, "%s", sentence_function(inquiry, charge->callee));
}

void spending_say(struct inquiry *inquiry, const struct charge *charge, const char *share)
{
    SAY(inquiry, "%s %s %s%s", sentence_spot(inquiry, ledger_spot(charge), charge->traced),
        charge->traced ? "spends" : "has", charge->estimated ? "about " : "", share);
    say_callee(inquiry, charge);
}

/* The largest charge from `from` on that fits, or NULL. */
static const struct charge *next_charge(const struct ledger *ledger, const struct charge *from,
                                        enum cause cause, bool traced)
{
    for (; from < ledger->charges.at + ledger->charges.count; from++)
        if (from->cause == cause && from->traced == traced)
            return from;
    return NULL;
}

static void say_spenders(struct inquiry *inquiry, const struct charge *first, double whole)
{
    if (first->traced && first->share >= NEARLY_ALL * whole) {
        SAY(inquiry, ", %sall from %s", first->share < whole ? "nearly " : "",
            sentence_spot(inquiry, ledger_spot(first), true));
        say_callee(inquiry, first);
        return;
    }
    SAY(inquiry, ": ");
    spending_say(inquiry, first, sentence_percent(inquiry, first->share));
    const struct charge *second = next_charge(&inquiry->ledger, first + 1, first->cause, true);
    if (!first->traced || !second || second->share < SECOND_SHARE)
        return;
    SAY(inquiry, ", and ");
    if (second->line == first->line && second->function == first->function) {
        SAY(inquiry, "%s", sentence_percent(inquiry, second->share));
        say_callee(inquiry, second);
    } else {
        spending_say(inquiry, second, sentence_percent(inquiry, second->share));
    }
}

void spending_seek(struct inquiry *inquiry, enum cause cause, double least_share,
                   const char *subject)
{
    const struct ledger *ledger = &inquiry->ledger;
    double share = ledger->shares[cause];
    if (share < least_share || !spending_is_notable(inquiry, share))
        return;
    bool traced = ledger->traced[cause] > share * TRACED_PART;
    const struct charge *first = next_charge(ledger, ledger->charges.at, cause, traced);
    if (!first)
        return;
    const struct tally_function *function = &inquiry->tally->functions.at[first->function];
    SAY(inquiry, "%s %s", subject, sentence_share(inquiry, inquiry->cost, share));
    if (traced || (!name_is_missing(function->name) && cause != CAUSE_NO_SYMBOLS))
        say_spenders(inquiry, first, share);
    else if (function->object != UNKNOWN && cause != CAUSE_KERNEL)
        SAY(inquiry, ", the largest part in %s", wording_object(inquiry->tally, function->object));
    inquiry_add(inquiry, share, ledger_spot(first));
}
