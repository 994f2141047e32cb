/* listings.h: the sources of a diff, side by side. */
#pragma once

#include "annotate/view/diff/tables.h"

#define DIFF_WHOLE_PAGE UINT32_MAX

/* Adds `top_edits`, `listings`, and what diff_tables adds, with links to their rows. Within any
 * other number of rows than DIFF_WHOLE_PAGE, what is folded is left out. */
void diff_page(struct value *to, struct diff_view view, uint32_t most_rows);

/* The edits of a lower rank than this are in its listings. */
uint32_t diff_page_edits(uint32_t most_rows);
