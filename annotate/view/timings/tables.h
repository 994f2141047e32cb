/* tables.h: times and speed-ups as template data and as records. docs/timings.md lists the names.
 * Everything lives in the arena of the value that it is added to; labels are borrowed. */
#pragma once

#include "annotate/analysis/timings/speedups.h"
#include "annotate/view/words/wording.h"

/* What the "timings-section" partials draw, under `key`; null if the study has no timings. */
void timings_section(struct value *to, const char *key, const struct study *study);

/* The same data in `to` itself, but for `cautions`. */
void timings_view(struct value *to, const struct timings *timings, struct look look);
/* Adds a sentence to the list for each way in which the comparison is unfair. */
void timings_cautions(struct value *list, const struct timings *timings);

/* baseline, columns and rows. */
void timings_records(struct value *to, const struct timings *timings);
