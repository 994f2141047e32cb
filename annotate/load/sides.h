/* sides.h: loads the old and the new side of a comparison. */
#pragma once

#include "annotate/load/inputs.h"

struct sides {
    struct study studies[SIDES];
    /* Paths of the new side's sources that were written after the old run. */
    struct string_list touched;
};

/* The old side may have no inputs, and then stays empty. False, with a message, on failure.
 * Call sides_free whatever the result. */
bool sides_load(const struct load loads[SIDES], struct sides *sides, struct diag *diag);
void sides_free(struct sides *sides);

/* For an old program that was run just now. Drops, with a warning, the text of each source that was
 * written after the program or library that it is a part of. */
void sides_forget_edited(struct study *study, struct diag *diag);
