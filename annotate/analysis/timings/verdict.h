/* verdict.h: whether a speed-up is real. */
#pragma once

#include "annotate/analysis/timings/speedups.h"

/* For a row that has a speed-up. `all` are the study's timings. */
void verdict_on_timing(const struct timing *all, struct timing_row *row);
