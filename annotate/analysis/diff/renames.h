/* renames.h: a function that went and one that came are one, if most of the cost of both is on
 * lines that they share. */
#pragma once

#include "annotate/analysis/diff/comparison.h"

/* For a comparison with its cells and lines. If it joins any functions it returns true, and those
 * two lists must be made again. */
bool renames_follow(struct comparison *comparison);
