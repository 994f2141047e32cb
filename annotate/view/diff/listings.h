/* listings.h: the sources of a diff, side by side. */
#pragma once

#include "annotate/view/diff/tables.h"

/* Adds `listings`. */
void diff_listings(struct value *to, const struct diff_view *view);
