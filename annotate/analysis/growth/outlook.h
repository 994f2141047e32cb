/* outlook.h: what the user's code will cost at ten times the size. Needs TALLY_SIZES and TALLY_OWN.
 * Does no I/O. */
#pragma once

#include "annotate/analysis/growth/rows.h"

#define OUTLOOK_FACTOR 10
#define OUTLOOK_WORDS "ten times the size"

struct prospect {
    uint32_t function, line; /* The line is UNKNOWN where only the function tells. */
    struct growth growth;
    double share, later_share;
};

ARRAY_TYPE(prospects, struct prospect);

/* The user's lines that have cost, and functions for the cost that is on none of their lines; the
 * largest later share first. None if the measure has no sizes. The caller frees `at`. */
struct prospects outlook_of(const struct tally *tally, const struct measure *measure);

/* Whether its growth is steep, and will matter. */
bool outlook_is_steep(const struct prospect *prospect);
