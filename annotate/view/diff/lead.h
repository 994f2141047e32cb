/* lead.h: the edits that stand under a diff's headline. */
#pragma once

#include "annotate/view/diff/sheet.h"

enum {
    LEAD_LINES = 12, /* With the headline and the next table, that is a screen. */
};

/* Adds `top_edits`, in at most so many lines, from the sheets of ranking_gather. Edits of a rank
 * below `listed` link to the listings. It borrows nothing from the diff. */
void lead_add_edits(struct value *to, const struct diff_view *view, const struct sheets *sheets,
                    uint32_t most_lines, uint32_t listed);
