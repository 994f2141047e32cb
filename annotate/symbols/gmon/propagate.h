/* propagate.h: gprof's estimate of the time under each call. Does no I/O. */
#pragma once

#include "parsers/model/profile.h"

/* Gives each arc of a profile with one event its cost: a function's own time and that of its
 * callees is shared among its callers by their number of calls. Functions that call each other in
 * a cycle count as one, and calls among them cost nothing. */
void propagate_time(struct profile *profile);
