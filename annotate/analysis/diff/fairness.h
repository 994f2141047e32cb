/* fairness.h: what makes two runs unfit to compare, and what a verdict assumes. */
#pragma once

#include "annotate/analysis/diff/metrics.h"

/* Warns of another command, tool, CPU, cache geometry or sampling period, and notes what the
 * verdicts on the metric rest on. Says nothing that the diag holds already. */
void fairness_report(const struct metric *metric, const struct study *const studies[SIDES],
                     struct diag *diag);

/* Whether the metric counts samples that stand for different costs on the two sides. */
bool fairness_periods_differ(const struct metric *metric);

/* A recorded command line without "perf record" and its options. Points into it. Accepts NULL. */
const char *fairness_command(const char *command);
