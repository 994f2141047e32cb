/* listings.h: the sources of a diff, side by side. */
#pragma once

#include "annotate/view/diff/tables.h"

#define DIFF_WHOLE_PAGE UINT32_MAX

/* Adds `listings`, and what diff_tables adds, with links to their rows. Within any other number of
 * rows than DIFF_WHOLE_PAGE, what is folded is left out. */
void diff_page(struct value *to, struct diff_view view, uint32_t most_rows);
