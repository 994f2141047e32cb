/* function.h: the block of one function in a plain-text listing: its lines with their context, and
 * rows for the rest of its cost. */
#pragma once

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/listing/lister.h"

/* False if the function does not deserve a block. */
bool listing_add_function(struct lister *lister, const struct ranked *row);
