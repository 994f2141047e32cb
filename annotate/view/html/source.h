/* source.h: the listing of one file in an HTML report. */
#pragma once

#include "annotate/view/html/plan.h"

/* Fills the object `listing`. The file must be listed in the plan. */
void source_add_listing(struct value *listing, const struct plan *plan, uint32_t file);
