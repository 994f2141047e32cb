/* perf_stat.h: the times among perf stat's counters. */
#pragma once

#include "parsers/model/study.h"

/* Adds the times of each run in a profile from perf stat. A run's label is its command, or `name`
 * if it has none or `prefers_name` is set and all runs have the same command. */
void timings_from_perf_stat(const struct profile *profile, const char *name, bool prefers_name,
                            struct study *study);
