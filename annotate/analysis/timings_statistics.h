/* timings_statistics.h: how far a median or a mean of times can be trusted.
 * A margin is half the width of a 95% interval, on the scale of natural logarithms. */
#pragma once

#include <stddef.h>

/* Each of these takes times in rising order, and at least one. */
double times_median(const double *sorted, size_t count);
/* By the method of Price and Bonett. NAN for one time, or where a time that it needs is 0. */
double times_median_margin(const double *sorted, size_t count);
/* The tick of the timer, if the times repeat and are all whole numbers of one; else 0.
 * They were rounded to `printed_step`. */
double times_tick(const double *sorted, size_t count, double printed_step);

/* By Student's t. `count` is at least 2. */
double times_mean_margin(double mean, double stddev, double count);
/* Widens a margin by what rounding to `step` may hide. */
double times_widen_margin(double margin, double time, double step);
