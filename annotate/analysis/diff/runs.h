/* runs.h: measures a metric over all the runs of each side, and judges the result. Does no I/O.
 *
 * With repeats, a cost is the mean of the typical runs: those that remain when the most extreme are
 * set aside, by their totals. They are the same runs for every row, so tables still add up. */
#pragma once

#include "annotate/analysis/diff/metrics.h"

/* Adds one side of one run to the rows, with metric_add. `in_run` has that run's profile. */
typedef void runs_adder(const void *context, const struct metric *in_run, enum side side,
                        struct change *rows);

/* For a metric with places. The rows start as all zeroes. */
void runs_measure(const struct metric *metric, runs_adder *add, const void *context,
                  struct change *rows, uint32_t count);

/* Sets the metric's total and its verdict, and what it says of its runs. */
void runs_measure_total(struct metric *metric);
