/* scaling.h: how growth with the size of the input differs between two runs. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"
#include "annotate/view/data/value.h"

/* Adds a sentence for each side that has sizes. */
void scaling_add_notes(struct value *notes, const struct run_diff *diff);
