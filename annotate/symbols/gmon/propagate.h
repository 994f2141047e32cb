/* propagate.h: gprof's estimate of the time under each call. Does no I/O. */
#pragma once

#include "parsers/model/profile.h"

/* The part of `whole` that lies between two points on a scale from 0 to `all`. The parts of a
 * partition add up to exactly `whole`. */
int64_t propagate_share(int64_t whole, uint64_t from, uint64_t to, uint64_t all);

/* Gives each arc of a profile with one event its cost: a function's own time and that of its
 * callees is shared among its callers by their number of calls. Functions that call each other in
 * a cycle count as one, and calls among them cost nothing. */
void propagate_time(struct profile *profile);
