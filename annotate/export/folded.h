/* folded.h: a profile as folded stacks, for flame graph tools. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/model/profile.h"

/* Adds one sorted line for each distinct stack with cost, root first. Cost that has no stack, which
 * is all of it in a profile of arcs or self costs, gets its function as the only frame: arcs cannot
 * rebuild stacks. False, with nothing added, if there is no such event, as in perf stat's. */
bool export_folded(const struct profile *profile, uint32_t event, struct buffer *out);
