/* pages.h: the data of each page of an HTML report. docs/templates.md describes it. */
#pragma once

#include "annotate/view/html/plan.h"

/* A site's index, or the whole single page, but for what add_report_front and the layout of the
 * call graph add. */
void add_overview_page(struct value *to, const struct plan *plan);

/* A site's other pages. The second is there only if the plan has homeless functions. */
void add_source_page(struct value *to, const struct plan *plan, uint32_t file);
void add_functions_page(struct value *to, const struct plan *plan);
