/* line_records.h: the lines of a listing, as rows that scripts read. */
#pragma once

#include "annotate/view/listing/blocks.h"

/* Adds `columns` and `rows` as top.h does: every line that the globs select, in reading order and
 * with its source, and a row for their cost without a line. Fails as listing_add does. */
bool line_records_add(struct value *to, const struct selection *selection,
                      const struct listing_options *options, struct diag *diag);
