/* growth_fields.h: a fit of growth, for scripts. */
#pragma once

#include "annotate/analysis/growth/fit.h"
#include "annotate/view/data/value.h"

/* Adds the names of the fields to a list of columns. */
void growth_add_columns(struct value *columns);
/* Adds `growth`, the exponent, and `growth_words`. Both are null unless the fit is good. */
void growth_add_fields(struct value *record, struct growth growth);
