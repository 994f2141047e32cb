/* inclusive_stacks.h: inclusive cost and calls from stacks. Recursion counts once. */
#pragma once

#include "annotate/analysis/tally/calls.h"

/* Exact: each stack counts once towards every function, line, file, object and call in it. */
void inclusive_from_stacks(struct tally *tally, struct call_index *calls, const struct part *part);

/* And what its inline chains add to functions and calls. */
void inclusive_from_inlining(struct tally *tally, struct call_index *calls,
                             const struct part *part);
