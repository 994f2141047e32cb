/* speedups.h: sums up the runs of each label and clock, and compares them with a baseline. */
#pragma once

#include "annotate/analysis/statistics/repeats.h"
#include "parsers/model/study.h"

/* A median of fewer steps of its timer than this is too coarse to compare. */
#define TIMINGS_LEAST_STEPS 10

/* A figure that the input does not allow is NAN. */
struct timing_row {
    const char *label;
    enum timing_clock clock;
    uint64_t runs; /* 0 if the input does not say. */
    double median_ms, mean_ms, stddev_ms;
    bool median_is_mean;            /* The input gives only a mean, which stands in. */
    ARRAY(double) sorted_ms;        /* Every run, or none if the input does not list them all. */
    double step_ms;                 /* Of the timer or of the digits printed; or 0. */
    struct uncertainty uncertainty; /* Of the median. */

    bool is_baseline;
    const struct timing_row *against; /* The baseline's row that it is compared with, or NULL. */
    double speedup, speedup_low, speedup_high; /* Of the medians, with 95% confidence. */

    /* The verdict, as `diff` would give it. */
    struct id_list ids; /* In the study's timings. */
    bool is_noise, paired;
    struct interval interval; /* Of the speed-up. */
    double likeliest;         /* The speed-up, or the nearest within that interval. */
    unsigned runs_needed;     /* To show a change of `size_sought`, if there is an interval. */
    double size_sought;
};

struct timings {
    ARRAY(struct timing_row) rows; /* By first appearance of the label; then wall, unknown, cpu. */
    const char *baseline;
};

/* Borrows the study's labels. The study must have timings. A NULL baseline is the first label.
 * False if no label is the baseline; the rows are then not compared. Free the result either way. */
bool timings_compare(const struct study *study, const char *baseline, struct timings *timings);
void timings_free(struct timings *timings);

/* Whether the row takes part in a comparison, on either side. */
bool timing_is_compared(const struct timings *timings, const struct timing_row *row);
/* Whether CPU time is compared with another kind. */
bool timing_mixes_clocks(const struct timing_row *row);
bool timing_is_coarse(const struct timing_row *row);
/* Whether it is sure that the times are much the same, or that they are not. */
bool timing_is_steady(const struct timing_row *row);
bool timing_is_clear(const struct timing_row *row);
