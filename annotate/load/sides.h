/* sides.h: loads the old and the new side of a comparison. */
#pragma once

#include "annotate/analysis/diff/metrics.h"
#include "annotate/load/inputs.h"

struct sides {
    struct study studies[SIDES];
    /* Paths of the new side's sources that were written after the old run. */
    struct string_list touched;
};

/* The old side may have no inputs, and then stays empty. False, with a message, on failure.
 * Call sides_free whatever the result. */
bool sides_load(struct invocation *invocation, const struct string_list inputs[SIDES],
                struct sides *sides);
void sides_free(struct sides *sides);
