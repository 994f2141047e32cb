/* merge.h: adds up the threads, parts, forks and shards of one tool. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

/* Adds `part` to `sum`, and borrows it only during the call. False, with a message, if their
 * events differ or a sum overflows. Whole-run counters add up if each side is one run with the
 * same counters; otherwise the runs of `part` follow those of `sum`. */
bool profile_merge(struct profile *sum, const struct profile *part, struct diag *diag);
