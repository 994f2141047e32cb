/* match_names.h: the first step of comparison_new: which files and functions are the same. */
#pragma once

#include "annotate/analysis/diff/cells.h"

/* Fills `files`, `functions` and their `ids`. */
void match_names(struct comparison *comparison);
