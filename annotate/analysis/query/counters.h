/* counters.h: ratios derived from whole-run counters. */
#pragma once

#include "annotate/analysis/query/measures.h"

struct counter_ratio {
    const char *name, *meaning;
    enum measure_kind kind;
    double value;
    const struct counter *over, *under;
};

ARRAY_TYPE(counter_ratios, struct counter_ratio);

/* The counters of one run, which are `count` neighbours in the profile's array. */
struct counter_run {
    const struct counter *at;
    uint32_t count;
};

/* Steps through the runs, starting from all zeroes. False after the last, or for NULL. */
bool counter_next_run(const struct profile *profile, struct counter_run *run);

/* The first counted counter of this name, whatever its modifiers, or NULL. */
const struct counter *counter_named(struct counter_run run, const char *base);

/* Its value; or that in seconds, if it is a time. Otherwise 0. */
double counter_value(struct counter_run run, const char *base);
double counter_seconds(struct counter_run run, const char *base);
/* By a clock, or else as user and system time. 0 if the run has neither. */
double counter_cpu_seconds(struct counter_run run);

/* Each pairs counters of one PMU and one set of modifiers. The caller frees `at`. */
struct counter_ratios counter_ratios_of(struct counter_run run);
