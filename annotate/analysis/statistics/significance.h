/* significance.h: whether chance explains the difference between two sampled costs. */
#pragma once

#include <stdbool.h>

/* How far the cost of unchanged code drifts between runs, for reasons that no number of samples
 * averages out: clock speed, cache contents, other work on the machine. */
#define SIGNIFICANCE_DRIFT 0.05
#define SIGNIFICANCE_MOST_DRIFT 0.30 /* For figures that include waiting, such as elapsed time. */
/* How rarely chance may pass for a change, in either direction. */
#define SIGNIFICANCE_LEVEL 0.01

struct sampled {
    double samples;
    double period; /* The cost that one sample stands for, in a unit that both sides share. */
};

/* The two-sided probability of counts at least this far apart, if the true costs differ by no more
 * than `drift`. 1 where a period is not positive. */
double significance_p_value(struct sampled before, struct sampled after, double drift);

bool significance_is_noise(struct sampled before, struct sampled after, double drift);
