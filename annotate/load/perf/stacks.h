/* stacks.h: the second pass over a recording, which enters its samples in a profile. Threads take
 * blocks in turn, walk their samples side by side, and enter them in the order of the file, so the
 * profile is the same with any number of them. */
#pragma once

#include "annotate/load/perf/recording.h"
#include "parsers/formats/reading.h"

/* False, with a message, on failure. */
bool stacks_read(struct reading *reading, struct perf_recording *recording);
