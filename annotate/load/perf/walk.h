/* walk.h: the frames of one sample: its call chain, and what unwinding its copy of the stack gives.
 */
#pragma once

#include "annotate/load/perf/sites.h"
#include "annotate/load/stack_roots.h"

ARRAY_TYPE(walk_frames, struct site *);

/* Adds at least one frame, innermost first. */
enum stack_end walk_sample(struct site_cache *cache, const struct perf_sample *sample,
                           struct walk_frames *frames);
