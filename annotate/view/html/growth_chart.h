/* growth_chart.h: cost against the size of the input, as geometry. */
#pragma once

#include "annotate/view/html/plan.h"

/* For the total, and the user's lines that will cost most. Null without sizes. */
void growth_chart_add(struct value *to, const char *key, const struct plan *plan);
