/* links.h: where the names in the tables lead on a diff's page. */
#pragma once

#include "annotate/view/diff/tables.h"

struct link_row {
    uint32_t file; /* In the comparison's files; UNKNOWN for no row. */
    uint32_t line[SIDES];
};

ARRAY_TYPE(link_rows, struct link_row);

/* Up to `most` rows that the tables would link to if all were listed. The caller frees `at`. */
struct link_rows links_wanted(const struct diff_view *view, uint32_t most);

/* By function: one of the view's `anchors`, or NULL. It is the function's listed line that changed
 * most; or, for one without source, the line that its costliest calls come from. */
const char **links_of_functions(struct arena *arena, const struct diff_view *view);
