/* pages.h: the data of each page of an HTML report. docs/templates.md describes it. */
#pragma once

#include "annotate/view/html/plan.h"

/* A site's index, or the whole single page, but for what preamble_add and the layout of the
 * call graph add. */
void page_add_overview(struct value *to, const struct plan *plan);

/* A site's other pages. The second is there only if the plan has homeless functions. */
void page_add_source(struct value *to, const struct plan *plan, uint32_t file);
void page_add_functions(struct value *to, const struct plan *plan);
