/* remark.h: what a diff could not match. */
#pragma once

#include "annotate/view/diff/tables.h"

/* Why some cost that has lines is compared only by function, or why lines are paired without their
 * text. NULL if neither is so. `is_loss` tells the first from the second. */
const char *diff_line_remark(struct arena *arena, const struct run_diff *diff, bool *is_loss);
