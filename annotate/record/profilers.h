/* profilers.h: the table of the profilers that can be run. */
#pragma once

#include "annotate/record/stage.h"

#define PROFILER_NAMES "callgrind, cachegrind, gprof, perf, perf-stat, dhat, massif, strace"

enum {
    PROFILER_COUNT = 8
};

/* In the order in which a recorded folder lists them. */
extern const struct profiler profilers[PROFILER_COUNT];

/* Runs the program as it is, and so leaves no profile. */
extern const struct profiler profilers_warm_up;
