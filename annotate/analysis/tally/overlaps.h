/* overlaps.h: where inclusive cost from arcs may count something twice. */
#pragma once

#include "annotate/analysis/tally/part.h"

/* Arcs cannot tell whether a call comes back to the line or inlined function that made it, in
 * another function. Marks as estimated each one for which the call graph allows that. */
void overlaps_mark(struct tally *tally, const struct part *part);
