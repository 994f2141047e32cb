/* links.h: the names of a report's pages and anchors. They depend on paths and function names
 * alone, so a link still works after the program is profiled again. */
#pragma once

#include "annotate/view/html/plan.h"

#define FUNCTIONS_PAGE "functions.html"

/* The last step of plan_new: fills in the slugs and anchors. */
void links_name_places(struct plan *plan, const bool *has_heading);

/* A listed file's page, from the top of the site. */
const char *link_page_path(struct arena *arena, const struct plan *plan, uint32_t file);
/* What precedes a line's number in its id. */
const char *link_line_prefix(struct arena *arena, const struct plan *plan, uint32_t file);

/* From the top of the site, or within the single page. NULL if the report lacks the place. */
const char *link_to_file(struct arena *arena, const struct plan *plan, uint32_t file);
const char *link_to_line(struct arena *arena, const struct plan *plan, uint32_t file,
                         uint32_t number);
const char *link_to_function(struct arena *arena, const struct plan *plan, uint32_t function);
