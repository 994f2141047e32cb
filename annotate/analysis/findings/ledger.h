/* ledger.h: one measure's total, shared out among the spots of the user's code that spent
 * it or caused it. Every count is charged once. */
#pragma once

#include "annotate/analysis/findings/causes.h"
#include "annotate/analysis/findings/seek.h"

struct charge {
    /* The key. A line stands for itself, so `key_function` is UNKNOWN where there is one. */
    uint32_t key_function, line;
    uint32_t callee; /* What the spot calls, where that tells something. */
    enum cause cause;
    uint32_t traced; /* 0 if no way leads to the user's code: the function is the system's. */

    double share;
    bool estimated;    /* Some of it came by the arcs of another tool. */
    uint32_t function; /* That of the largest entry. */
    uint32_t host;     /* The real function that holds it, where it is inlined. */
    double largest;
};

struct ledger {
    const struct measure *measure;
    ARRAY(struct charge) charges; /* The largest first. */
    ARRAY(struct charge) calls;   /* The traced ones again, with all causes as one. */
    double *own;                  /* By real function: its share that has CAUSE_OWN. */
    double shares[CAUSE_COUNT], traced[CAUSE_COUNT];
};

/* Where the measure's own stacks end in the system's code, or it has none, callgrind's arcs lead
 * on. The measure must have a total above zero. Release the result with ledger_free. */
struct ledger ledger_of(const struct causes *causes, const struct measure *measure);
void ledger_free(struct ledger *ledger);

/* All that the charge's spot spends in its callee, with what that allocates or has the kernel do.
 */
double ledger_call_share(const struct ledger *ledger, const struct charge *charge);

static inline struct spot ledger_spot(const struct charge *charge)
{
    return (struct spot){charge->function, charge->line};
}
