/* inclusive_arcs.h: inclusive cost and calls from arcs. Recursion counts once. */
#pragma once

#include "annotate/analysis/tally/calls.h"

/* For a part without stacks: what its arcs tell. */
void inclusive_from_arcs(struct tally *tally, struct call_index *calls, const struct part *part);

/* Each arc as an edge between the tally's real functions. The caller frees the array. */
struct edge *inclusive_arc_edges(const struct part *part);

/* For each arc, whether its callee can lead back to its caller. The caller frees the array. */
bool *inclusive_recursive_arcs(const struct tally *tally, const struct part *part);
