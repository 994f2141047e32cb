/* significance.h: whether chance explains a change between one run and another. With repeats, see
 * repeats.h. */
#pragma once

#include <stdbool.h>

/* How rarely chance may pass for a change, in either direction. */
#define SIGNIFICANCE_LEVEL 0.01

/* One run cannot show how far the cost of unchanged code drifts with clock speed, cache contents
 * and other work on the machine. So the dearer run is allowed to cost this much more. */
#define SIGNIFICANCE_LEAST_DRIFT 0.01 /* Counters of instructions, branches and accesses. */
#define SIGNIFICANCE_DRIFT 0.05       /* Samples of anything but time. */
#define SIGNIFICANCE_MOST_DRIFT 0.40  /* Time, and all other counters. */
#define SIGNIFICANCE_PART_DRIFT 0.20  /* The time of a part of a run, against that of the rest. */

struct sampled {
    double samples;
    double period; /* The cost that one sample stands for, in a unit that both sides share. */
};

/* The two-sided probability of counts at least this far apart, if the true costs differ by no more
 * than `drift`. 1 where a period is not positive. */
double significance_p_value(struct sampled before, struct sampled after, double drift);

bool significance_within_drift(double before, double after, double drift);

/* Whether the scheduler alone can put this much into a whole run's time. */
bool significance_is_a_moment(double change, const char *unit);
