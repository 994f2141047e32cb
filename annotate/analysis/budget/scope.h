/* scope.h: what the glob of a rule stands for, and the inclusive cost of that. */
#pragma once

#include "annotate/analysis/diff/comparison.h"
#include "annotate/analysis/tally/tables.h"

struct profile_names {
    const struct profile *profile;
    const struct pattern_names *names; /* By function. */
};

/* Names are spelled out once for all rules. All zeroes is none yet. */
struct scope_names {
    ARRAY(struct profile_names) profiles;
    struct arena arena;
};

void scope_names_free(struct scope_names *known);

/* By the profile's function ids. NULL if none matches. The result lives in the arena. */
const bool *scope_functions(struct scope_names *known, const struct profile *profile,
                            const char *glob, struct arena *arena);

/* The cost of those functions and all that they call, counted once: a row for the part's events,
 * which lives in the arena. Where arcs leave the set and return to it, this is an upper bound. */
const int64_t *scope_inclusive(const struct tally *tally, const struct part *part,
                               const bool *functions, struct arena *arena);

/* By the comparison's function ids: those of the new profile, and all that they call. */
const bool *scope_reach(const struct comparison *comparison, const bool *functions,
                        struct arena *arena);
/* Likewise, but only those functions themselves. */
const bool *scope_compared(const struct comparison *comparison, const bool *functions,
                           struct arena *arena);
