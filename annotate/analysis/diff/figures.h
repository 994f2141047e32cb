/* figures.h: what one study can be compared in: its events and counters, and what they imply. */
#pragma once

#include "annotate/analysis/diff/metrics.h"

/* One side of a metric, before it is paired. */
struct figure {
    const char *name, *unit;
    enum measure_kind kind;
    struct metric_side side;
    struct decimal total;
    uint64_t magnitude;
    bool taken;
};

ARRAY_TYPE(figures, struct figure);

/* Derived figures come last. False, with a message, if one overflows. The caller frees `at`. */
bool figures_list(struct figures *figures, const struct study *study, struct diag *diag);

ARRAY_TYPE(counters, struct counter);

/* The ratios of each run of the profile's counters, as counters. The caller frees `at`. */
struct counters figures_of_ratios(const struct profile *profile);
