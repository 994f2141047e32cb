/* chart.h: the geometry of the chart of times. Places across are percentages of its width,
 * and places down are pixels, so that text keeps its size on a narrow screen. */
#pragma once

#include "annotate/analysis/timings/speedups.h"
#include "annotate/view/data/value.h"

/* Adds the members that docs/timings.md lists under `chart`. */
void timings_chart(struct value *chart, const struct timings *timings);
