/* significance.h: whether chance explains a change. Every verdict on noise is given here, by the
 * evidence at hand: numbers of samples, one measurement on each side, or repeated ones. */
#pragma once

#include "annotate/analysis/statistics/times.h"

#include <stdbool.h>
#include <stdint.h>

/* How far the cost of unchanged code drifts between runs, for reasons that no number of samples
 * averages out: clock speed, cache contents, other work on the machine. */
#define SIGNIFICANCE_DRIFT 0.05
#define SIGNIFICANCE_MOST_DRIFT 0.30 /* For figures that include waiting, such as elapsed time. */
/* How rarely chance in sampling may pass for a change, in either direction. */
#define SIGNIFICANCE_LEVEL 0.01

struct sampled {
    double samples;
    double period; /* The cost that one sample stands for, in a unit that both sides share. */
};

/* The two-sided probability of counts at least this far apart, if the true costs differ by no more
 * than `drift`. 1 where a period is not positive. */
double significance_p_value(struct sampled before, struct sampled after, double drift);

bool significance_is_noise(struct sampled before, struct sampled after, double drift);

/* For a figure that varies and was measured once on each side, such as a counter. Both are in
 * units of 10^-scale of `unit`, and their difference must fit. */
bool significance_once_is_noise(int64_t before, int64_t after, int scale, const char *unit);

/* Both are NAN where it cannot be told. */
struct interval {
    double low, high;
};

/* Where the true ratio of two repeated measurements lies, with 95% confidence. */
struct interval significance_interval(double ratio, struct uncertainty first,
                                      struct uncertainty second);
bool significance_interval_is_noise(struct interval ratio);
