/* match_sources.h: the second step of comparison_new. */
#pragma once

#include "annotate/analysis/diff/cells.h"

/* Given the cells, in order, decides how each file's lines are matched. */
void match_sources(struct comparison *comparison, const struct string_list *touched);
