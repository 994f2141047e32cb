/* callgrind.h: any tool's profile as a callgrind file, for KCachegrind and its kin. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/model/profile.h"

/* The profile must have an event, which one of whole-run counters alone has not.
 *
 * Stacks become calls, with recursion as f'2. The format has no inlined functions: their lines
 * count for the real function. Fractional events are written as whole multiples of their last
 * decimal. Comments let linelight read back the same figures, events and marks. */
void export_callgrind(const struct profile *profile, struct buffer *out);
