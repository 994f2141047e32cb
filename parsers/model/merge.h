/* merge.h: adds up the threads, parts, forks and shards of one tool. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

/* Adds `part` to `sum`, and borrows it only during the call. False, with a message, if their
 * events differ or a sum overflows. Inputs of one run each add up if they have the same whole-run
 * counters; any other runs of `part` follow those of `sum`. */
bool merge_profiles(struct profile *sum, const struct profile *part, struct diag *diag);
