/* suffixes.h: the ends of many paths, numbered, so that paths which end alike are found without
 * comparing each with each. Paths are normalised. All zeroes is an empty set. */
#pragma once

#include "parsers/base/strings.h"

/* The last components of a path, such as "b/c.h" of "a/b/c.h". */
struct suffix {
    /* The key. */
    uint32_t kind;    /* Paths of different kinds share no suffix. */
    uint32_t shorter; /* Without its first component: a lower id, or NO_ID for a base name. */
    uint32_t first;   /* That component, in `names`. */

    uint32_t components;
    uint32_t paths; /* How many end in it. */
};

struct suffixes {
    ARRAY(struct suffix) all;
    struct index index;
    struct strings names;
};

/* Adds every suffix of the path, and returns the longest; NO_ID for the empty path. */
uint32_t suffixes_add(struct suffixes *suffixes, const char *path, uint32_t kind);
/* The longest suffix of the path that was added, or NO_ID. */
uint32_t suffixes_find(const struct suffixes *suffixes, const char *path, uint32_t kind);

void suffixes_free(struct suffixes *suffixes);
