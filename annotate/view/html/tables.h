/* tables.h: the sortable tables of an HTML report's overview. */
#pragma once

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/html/plan.h"

/* Adds the table under `key`, or null if the profile does not know such rows. It holds the
 * costliest rows by every event, so that it stays right whichever the reader chooses, and one row
 * for the rest. */
void table_add(struct value *to, const char *key, const struct plan *plan, enum rank_by by);

/* Adds `own_lines`, a table of the user's lines with the library code that they cause; or null
 * where that would tell no more than the table of lines. */
void table_add_own_lines(struct value *to, const struct plan *plan);
