/* calls.h: holds calls back until every function has been defined, as writers often
 * leave out or misstate the file and object of a callee. All zeroes is an empty set of calls. */
#pragma once

#include "parsers/model/profile.h"

struct pending_call {
    /* The key. */
    const char *name; /* Of the callee: the profile's own text. */
    uint32_t file, object, twin;
    uint32_t site, reenters;
    uint32_t certain; /* The file and object can be trusted, even if no function has them. */

    int64_t count;
};

struct calls {
    ARRAY(struct pending_call) list;
    struct index index;
    struct costs costs;
};

/* `costs` has `width` counts, which is 0 if calls have no cost. Both are false on overflow. */
bool calls_add(struct calls *calls, struct pending_call call, const int64_t *costs, uint32_t width);
bool calls_build_arcs(const struct calls *calls, struct profile *profile);

void calls_free(struct calls *calls);
