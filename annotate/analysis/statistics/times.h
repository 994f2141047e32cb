/* times.h: how far a median or a mean of times can be trusted. */
#pragma once

#include <stddef.h>

/* In this file, of the natural logarithm of a time. */
struct uncertainty {
    double error;   /* The standard error, or NAN if it cannot be told. */
    double freedom; /* The degrees of freedom behind it; INFINITY if it is taken as known. */
};

/* Each of these three takes times in rising order, and at least one. */
double times_median(const double *sorted, size_t count);
/* By the method of Price and Bonett. */
struct uncertainty times_median_uncertainty(const double *sorted, size_t count);
/* The tick of the timer, if the times repeat and are all whole numbers of one; else 0.
 * They were rounded to `printed_step`. */
double times_tick(const double *sorted, size_t count, double printed_step);

struct uncertainty times_mean_uncertainty(double mean, double stddev, double count);
/* Adds what rounding the time to `step` may hide. */
struct uncertainty times_add_rounding(struct uncertainty uncertainty, double time, double step);

/* Of a difference, with the degrees of freedom of Welch and Satterthwaite. */
struct uncertainty times_combine(struct uncertainty a, struct uncertainty b);

/* By what factor the ratio of two times may be off, with 95% confidence; or NAN. */
double times_ratio_margin(struct uncertainty first, struct uncertainty second);
