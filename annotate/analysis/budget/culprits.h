/* culprits.h: the few functions and lines that are most to blame for an exceeded budget. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"

enum culprit_kind {
    CULPRIT_FUNCTION,
    CULPRIT_LINE,
    CULPRIT_CALL, /* A line of the program, for what it has a library do. */
};

struct culprit {
    enum culprit_kind kind;
    struct mover mover;
};

struct culprits {
    struct culprit *at;
    uint32_t count;
};

/* Adds those of one kind, by their growth or else by their cost. The list starts as all zeroes. It
 * lives in the arena, and does not refer to `changes`. */
void culprits_add(struct culprits *culprits, struct arena *arena, enum culprit_kind kind,
                  const struct comparison *comparison, const struct changes *changes,
                  bool by_growth);
