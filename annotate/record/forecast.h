/* forecast.h: tells the user how long a tool is likely to take. */
#pragma once

#include "annotate/record/subject.h"

/* For when each workload is about to be run so many times, each for at most `seconds` unless that
 * is 0. A short wait is announced only on a terminal. */
void forecast_announce(const struct subject *subjects, uint32_t count,
                       const struct profiler *profiler, uint32_t repeats, double seconds,
                       struct diag *diag);
