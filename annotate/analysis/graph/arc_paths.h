/* arc_paths.h: paths of calls that would explain a profile's arcs. */
#pragma once

#include "annotate/analysis/graph/paths.h"

/* Arcs do not say which caller led to which callee, so that is an estimate. The sums are not: no
 * call and no function's own cost is handed out twice. So each function ends paths with its self
 * cost, and one outside any cycle lies on paths with its inclusive cost; but for slivers, which
 * in a very large graph end in PATHS_OTHERS. */
struct paths paths_from_arcs(const struct tally *tally, const struct measure *measure);
