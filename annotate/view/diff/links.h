/* links.h: where the name of a function leads on a diff's page. */
#pragma once

#include "annotate/view/diff/tables.h"

/* By function: one of the view's `anchors`, or NULL. It is the function's listed line that changed
 * most; or, for one without source, the line that its costliest calls come from. */
const char **links_of_functions(struct arena *arena, const struct diff_view *view);
