/* edits.h: the edited lines of a diff. */
#pragma once

#include "annotate/view/diff/tables.h"

/* Adds `edits`, in at most so many rows. */
void diff_edits(struct value *to, const struct diff_view *view, uint32_t most_rows);
