/* events.h: the events of a callgrind or cachegrind file.
 * `names` is the value of an "events:" line. When false, these have reported why. */
#pragma once

#include "parsers/formats/reading.h"

/* For a profile that has no events yet. `legends` holds the values of the "event:" lines. */
bool events_declare(struct reading *reading, struct span names, struct span legends);

/* For a later part, which must have the events of the first. */
bool events_check_same(struct reading *reading, struct span names);
