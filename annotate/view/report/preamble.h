/* preamble.h: what a report in any format says first: what was run, its totals, and the findings.
 */
#pragma once

#include "annotate/view/words/wording.h"

/* `title`, or else one made from the label, the command or the first input's name. */
const char *preamble_title(struct arena *arena, const struct study *study, const char *title);

/* Adds command, about, runs, lacks_counters, timings and advice. */
void preamble_add(struct value *to, const struct selection *selection);
