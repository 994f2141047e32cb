/* records.h: the rows that scripts read. */
#pragma once

#include "annotate/view/diff/tables.h"

/* Adds `totals`, and `columns` and `rows` as render/records.h takes them. */
void diff_records(struct value *to, const struct diff_view *view);
