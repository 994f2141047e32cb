/* naming.h: gives each site's location the object and function that `perf script` prints for it,
 * so that a recording compares with one that was read through perf. Lines come later. */
#pragma once

#include "annotate/load/perf/name_lists.h"
#include "annotate/load/perf/walk.h"

/* `sites` are those that have a location, in the order of their locations. */
void naming_fill(struct profile *profile, struct perf_recording *recording,
                 const struct name_list *kernel_names, struct walk_frames sites);
