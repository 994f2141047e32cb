/* repeats.h: what the variation between repeated runs says of a change. `diff`, `check`, `history`
 * and `timings` all judge repeats here. */
#pragma once

#include "annotate/analysis/statistics/times.h"

#include <stdbool.h>

/* A change that is surely smaller than this share is no change; else noise means "cannot tell". */
#define REPEATS_RESOLUTION 0.02

/* How many runs are set aside at each end, so that a disturbed one moves nothing. */
static inline size_t repeats_trimmed(size_t count)
{
    return count / 5;
}

/* One side's runs: at least two. */
struct repeats {
    size_t count;
    const double *values; /* In the order of recording. NULL if only the next three are known. */
    double mean, deviation;
    bool is_logarithm;
    bool mean_is_one_run; /* So it is no surer than any run. */

    double step;        /* Every value is a whole number of these; or 0. */
    double least_error; /* What counting alone leaves unknown of one run; or 0. */
};

enum repeats_design {
    REPEATS_PAIRED,   /* Recorded in turn: both sides have values, and equally many. */
    REPEATS_APART,    /* One side after the other, */
    REPEATS_DRIFTING, /* and of something that follows the state of the machine. */
};

/* Of new less old. */
struct evidence {
    double shift;
    struct uncertainty uncertainty;
    double least_error;
    double drift;      /* What may lie between the sides, however many runs they have. */
    double nearest[2]; /* The old and the new run that lie closest; equal if the sides overlap. */
    double farthest[2];
};

struct interval {
    double low, high;
};

struct evidence repeats_weigh(const struct repeats sides[2], enum repeats_design design);

/* The two-sided probability of such a shift where nothing changed. */
double repeats_chance(const struct evidence *evidence);
/* It includes 0 just where that chance is above `level`. */
struct interval repeats_interval(const struct evidence *evidence, double level);
/* For sides so far apart that even their nearest runs differ by more than `drift`. */
struct interval repeats_interval_of_extremes(const struct evidence *evidence, double drift);

/* About how many repeats in turn would show a change of `size` four times in five, if `count` of
 * them left this standard error. A round number above `count`. */
unsigned repeats_needed(double error, size_t count, double size);
