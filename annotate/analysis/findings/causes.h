/* causes.h: what each function of a tally that is not the user's is there for. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "annotate/symbols/names/well_known.h"

/* A function with a purpose lends it to all that it calls. */
static inline bool cause_is_purpose(enum cause cause)
{
    return cause >= CAUSE_ALLOCATION;
}

struct causes {
    const struct tally *tally;
    enum cause *of; /* By function. */
    /* By function. Tools pick different names for a library's function: those share a number here,
     * which is below the count of functions. NO_ID for the user's functions and the kernel's. */
    uint32_t *aliases;
    const bool *wrappers; /* By function, or NULL: the user's, but their callers are to blame. */
};

/* Borrows the tally, which needs TALLY_OWN. Release the result with causes_free. */
struct causes causes_of(const struct tally *tally);
void causes_free(struct causes *causes);

static inline bool causes_line_is_own(const struct causes *causes, uint32_t line)
{
    return causes->tally->lines.at[line].is_own;
}
