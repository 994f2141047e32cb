/* Library calls have no one remedy, so each costly spot is a finding of its own. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.15;       /* One spot's calls of one function. */
static const double LEAST_SHARE_OF_ALL = 0.5; /* All library code, where no part of it is named. */

/* Whether a finding is about that library function, or about the very one that the spot calls.
 * One about a function deep inside it does not tell the user which call to change. */
static bool is_explained(const struct inquiry *inquiry, const struct charge *charge)
{
    const uint32_t *aliases = inquiry->causes.aliases;
    struct spot spot = ledger_spot(charge);
    ARRAY_EACH (known, inquiry->explained)
        if (known->in_library &&
            (known->spot.function == spot.function ||
             (known->caller.function == spot.function && known->caller.line == spot.line &&
              aliases[known->spot.function] == aliases[charge->callee])))
            return true;
    return false;
}

/* A lock that is held briefly costs CPU time, though its takers seldom sleep. */
static void recognise_lock(struct finding *finding, struct span callee)
{
    static const char *const parts[] = {"mutex_unlock",     "pthread_spin_",   "mutex::lock",
                                        "mutex::unlock",    "std::lock_guard", "std::unique_lock",
                                        "std::scoped_lock", "std::shared_lock"};
    bool is_lock = wait_is_for_lock(callee);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        is_lock |= span_contains(callee, parts[i]);
    if (!is_lock)
        return;
    finding->kind = rule_lock.kind;
    finding->hint = "Take the lock once for many items, or give each thread its own data and "
                    "combine it afterwards.";
}

static void seek(struct inquiry *inquiry)
{
    bool is_named = false;
    ARRAY_EACH (charge, inquiry->ledger.charges) {
        if (charge->cause != CAUSE_LIBRARY || charge->share < LEAST_SHARE ||
            !spending_is_notable(inquiry, charge->share) || is_explained(inquiry, charge))
            continue;
        double share = ledger_call_share(&inquiry->ledger, charge);
        spending_say(inquiry, charge, sentence_share(inquiry, inquiry->cost, share));
        struct finding *finding = inquiry_add(inquiry, share, ledger_spot(charge));
        recognise_lock(finding, span_of(sentence_function(inquiry, charge->callee)));
        is_named = true;
    }
    ARRAY_EACH (known, inquiry->explained)
        is_named |= known->in_library;
    if (!is_named)
        spending_seek(inquiry, CAUSE_LIBRARY, LEAST_SHARE_OF_ALL, "Library code takes");
}

const struct rule rule_library = {
    .kind = "library",
    .hint = "Call it less often or on less data; keep a result that does not change.",
    .seek = seek,
};
