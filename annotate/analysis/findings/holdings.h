/* holdings.h: for rules about the heap: one event of a heap profile, by the user's spots. */
#pragma once

#include "annotate/analysis/findings/inquiry.h"

struct holding {
    struct spot spot;
    double count;
};

struct holdings {
    const struct profile *profile; /* NULL if no profile has the event; all else is then zero. */
    double total;
    ARRAY(struct holding) all; /* What no spot of the user's caused is left out. */
};

/* The event may be a hidden one. It is that of `profile` or, if that is NULL, of the first profile
 * to have it. Release the result with holdings_free. */
struct holdings holdings_of(const struct inquiry *inquiry, const struct profile *profile,
                            const char *event);
void holdings_free(struct holdings *holdings);

/* The count at a spot, or 0. */
double holdings_at(const struct holdings *holdings, struct spot spot);
