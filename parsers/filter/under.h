/* under.h: how much of a cost arose while one of some functions was running. */
#pragma once

#include "parsers/model/profile.h"

struct under {
    const struct profile *profile;
    bool *locations; /* It lies in such a function, or in one that is inlined in one. */
    /* For a profile without stacks, by function and then event, from 0 to 1: how much of its cost
     * such a function called, and how much of it was spent in one. */
    double *above, *below;
};

/* Borrows the profile. `functions` may be NULL, and the result is then only to be freed. */
struct under under_functions(const struct profile *profile, const bool *functions);
void under_free(struct under *under);

/* For a profile without stacks: the share of a location's self cost, if `callee` is NO_ID, or else
 * of its call to that function. */
double under_share(const struct under *under, uint32_t location, uint32_t callee, uint32_t event);
