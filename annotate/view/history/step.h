/* step.h: one step of a history, as a diff. */
#pragma once

#include "annotate/view/history/tables.h"

/* Adds what the diff's own templates take, with at most so many rows of source. The diag holds the
 * doubts about this step. Borrows from the diff. */
void history_step(struct value *to, const struct diff_view *view, uint32_t most_rows,
                  const struct diag *doubts);

/* The first few of its `top_edits`, linked as in a step of so many rows. They outlive the diff. */
const struct value *history_step_edits(struct arena *arena, const struct diff_view *view,
                                       uint32_t most_rows);
