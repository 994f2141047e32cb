/* culprits.h: the few functions and lines that are most to blame for an exceeded budget. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"

struct culprit {
    enum mover_kind kind;
    const struct comparison *comparison; /* Whose row the mover is. */
    struct mover mover;
    const char *spent_in; /* The library code that a line spends its cost in, or "". */
};

struct culprits {
    struct culprit *at;
    uint32_t count;
};

/* Adds those of one kind, by their growth or else by their cost. The list starts as all zeroes. It
 * lives in the arena, and does not refer to `changes`. */
void culprits_add(struct culprits *culprits, struct arena *arena, enum mover_kind kind,
                  const struct comparison *comparison, const struct changes *changes,
                  bool by_growth);
