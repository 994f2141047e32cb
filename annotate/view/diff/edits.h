/* edits.h: the edited lines of a diff. */
#pragma once

#include "annotate/view/diff/tables.h"

/* Adds `top_edits` and `edits`: at most so many edited lines, and so many beside them. */
void diff_edits(struct value *to, const struct diff_view *view, uint32_t most_edits,
                uint32_t most_others);
