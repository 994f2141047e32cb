/* verdicts.h: whether a change in a metric is real, by the evidence at hand: repeats if both sides
 * have them, and else what one run can show. Does no I/O. */
#pragma once

#include "annotate/analysis/diff/metrics.h"
#include "annotate/analysis/statistics/repeats.h"

/* To people, a change below this share is no real change, however sure it is. */
#define VERDICTS_NEGLIGIBLE 0.001

/* Sets the verdict from one run on each side; or, for a sum of rows, from their intervals. */
void verdicts_judge(const struct metric *metric, struct change *change);

/* Judges rows that hold one run on each side, such that few are called changed by chance. */
void verdicts_judge_rows(const struct metric *metric, struct change *rows, uint32_t count);

/* The same for rows that hold their typical costs, with what repeats_weigh found for each. */
void verdicts_judge_repeats(const struct metric *metric, struct change *rows,
                            const struct evidence *evidence, uint32_t count);

/* Whether a change between single runs is noise only because they may drift. */
bool verdicts_rest_on_drift(const struct metric *metric, const struct change *change);

/* The cost that one of the row's samples stands for, or 0. */
double verdicts_period(const struct metric *metric, const struct change *change, enum side side);

/* A verdict as people are told it. */
enum conclusion {
    CONCLUSION_SAME,
    CONCLUSION_BETTER,
    CONCLUSION_WORSE,
    CONCLUSION_CANNOT_TELL,
    CONCLUSION_STEADY,     /* Noise, and surely within REPEATS_RESOLUTION. */
    CONCLUSION_NEGLIGIBLE, /* Surely within VERDICTS_NEGLIGIBLE. */
};

enum conclusion verdicts_conclude(const struct metric *metric, const struct change *change);
bool verdicts_is_negligible(const struct change *change);
/* Whether a row's change reaches this share of the metric's total. */
bool verdicts_exceeds_share(const struct metric *metric, const struct change *row, double share);

static inline bool verdicts_matters(const struct metric *metric, const struct change *row)
{
    return verdicts_exceeds_share(metric, row, VERDICTS_NEGLIGIBLE);
}

/* For a change with an interval: its size as a share, or REPEATS_RESOLUTION if that is more; and
 * about how many repeats would show a change of that size. */
double verdicts_size_sought(const struct change *change);
unsigned verdicts_repeats_needed(const struct metric *metric, const struct change *change);
