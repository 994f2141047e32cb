/* statuses.h: the last step of comparison_new. */
#pragma once

#include "annotate/analysis/diff/cells.h"

/* Sets the status of each function. */
void statuses_describe(struct comparison *comparison);
