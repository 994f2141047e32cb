/* links.h: the names of a report's pages and anchors. They depend on paths and function names
 * alone, so a link still works after the program is profiled again. */
#pragma once

#include "annotate/view/html/plan.h"

#define FUNCTIONS_PAGE "functions.html"

/* The last step of plan_new: fills in the slugs and anchors. */
void name_places(struct plan *plan, const bool *has_heading);

/* A listed file's page, from the top of the site. */
const char *page_path(struct arena *arena, const struct plan *plan, uint32_t file);
/* What precedes a line's number in its id. */
const char *line_id_prefix(struct arena *arena, const struct plan *plan, uint32_t file);

/* From the top of the site, or within the single page. NULL if the report lacks the place. */
const char *file_href(struct arena *arena, const struct plan *plan, uint32_t file);
const char *line_href(struct arena *arena, const struct plan *plan, uint32_t file, uint32_t number);
const char *function_href(struct arena *arena, const struct plan *plan, uint32_t function);
