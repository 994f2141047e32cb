/* metrics.h: the events and counters of two studies, paired. Does no I/O. */
#pragma once

#include "annotate/analysis/query/measures.h"
#include "parsers/base/buffer.h"
#include "parsers/model/study.h"

enum cost_verdict {
    VERDICT_SAME,
    VERDICT_BETTER,
    VERDICT_WORSE,
    VERDICT_NOISE,
};

struct change {
    int64_t cost[SIDES]; /* At the scale of their metric. Their difference fits too. */
    double samples[SIDES];
    double over[SIDES], under[SIDES]; /* For a ratio, the sums that give its cost. */
    enum cost_verdict verdict;

    bool has_interval; /* From repeats: where the true change lies, and its standard error. */
    double low, high, error;
};

enum {
    METRIC_RATIO_SCALE = 6,
};

struct metric_side {
    const struct study *study;
    const struct profile *profile; /* The one shown. NULL if this side lacks the event. */
    const char *name;
    uint32_t event;             /* NO_ID for a whole-run counter. */
    struct formula over, under; /* For a derived metric, whose `event` is the first of these. */
    bool counted;
    uint32_t runs;
    int64_t lowest, highest; /* Of their totals. Equal if those are not listed. */
    int64_t factor;          /* Brings the event's counts to the scale of the metric. */
};

struct metric {
    const char *name, *unit;
    const struct producer *producer; /* The new side's, if that has it. */
    enum measure_kind kind;
    int scale;
    struct metric_side side[SIDES];
    bool sampled;
    bool tested; /* Both sides say how many samples they took, so noise can be told from change. */
    /* For a mere count of samples: what a new one stands for, over what an old one did. Else 1. */
    double period_ratio;
    bool is_time;          /* It follows the machine's speed. */
    double drift;          /* What one run on each side is allowed, unless it is exact. */
    bool repeated, paired; /* Both sides have repeats; and those were recorded in turn. */
    bool varies;           /* Some side's repeats differ in their totals. */
    struct change total;
};

ARRAY_TYPE(metrics, struct metric);

/* Lists the new study's events and then those that only the old one has. Borrows both studies.
 * False, with a message, if a figure overflows. The caller frees `metrics->at` in any case. */
bool metrics_pair(struct metrics *metrics, const struct study *const studies[SIDES],
                  struct diag *diag);

/* `record` picks its rate by the machine and the length of the run. This makes its `samples` count
 * as if taken at STANDARD_SAMPLING_RATE, so that a budget means the same for every run. */
void metrics_standardise_samples(struct metrics *metrics);

/* By exact name, then as TOOL:NAME; NULL gives the first that both sides counted. The result is
 * NULL, with the reason in `why`, unless both sides counted it. */
const struct metric *metrics_find(const struct metrics *metrics, const char *name,
                                  struct buffer *why);

void metric_explain_unshared(const struct metric *metric, struct buffer *why);

static inline bool metric_is_shared(const struct metric *metric)
{
    return metric->side[SIDE_OLD].counted && metric->side[SIDE_NEW].counted;
}

/* Whether both sides say where in the code it arose. */
static inline bool metric_has_places(const struct metric *metric)
{
    return metric_is_shared(metric) && metric->side[SIDE_OLD].event != NO_ID &&
           metric->side[SIDE_NEW].event != NO_ID;
}

/* Whether every event was counted, as Valgrind does. A time varies even so. */
static inline bool metric_is_exact(const struct metric *metric)
{
    return metric_has_places(metric) && !metric->sampled && event_seconds_per(metric->unit) == 0;
}

static inline bool metric_is_quotient(const struct metric *metric)
{
    return metric->kind == MEASURE_PERCENT || metric->kind == MEASURE_RATIO;
}

/* Of all metrics, only instructions per cycle are better high. */
static inline bool metric_wants_more(const struct metric *metric)
{
    return metric->kind == MEASURE_RATIO;
}

/* Adds a row of one side's profile, such as a location's self costs, to that side of the change. */
void metric_add(const struct metric *metric, enum side side, const int64_t *costs,
                struct change *change);
/* Works out a ratio's costs, once its rows are added up. Does nothing for other metrics. */
void metric_settle(const struct metric *metric, struct change *change);

/* The nearest cost that can be held, and that for the value of a ratio. */
int64_t metric_units(long double amount);
int64_t metric_ratio_units(enum measure_kind kind, double value);

static inline int64_t diff_delta(const struct change *change)
{
    return change->cost[SIDE_NEW] - change->cost[SIDE_OLD];
}

static inline bool diff_is_real(const struct change *change)
{
    return change->verdict == VERDICT_BETTER || change->verdict == VERDICT_WORSE;
}

/* How much a change matters among rows: its size; for a ratio, times the divisor that both have. */
double diff_size(const struct change *change);

void diff_add_change(struct change *sum, const struct change *term);

/* "same", "better", "worse" or "noise". */
const char *diff_verdict_name(enum cost_verdict verdict);
