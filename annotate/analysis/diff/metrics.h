/* metrics.h: the events and counters of two studies, paired, and a verdict on any
 * change in one of them. Does no I/O. */
#pragma once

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
    enum cost_verdict verdict;
};

struct metric_side {
    const struct profile *profile; /* NULL if this side lacks the event. */
    uint32_t event;                /* NO_ID for a whole-run counter. */
    bool counted;
    uint32_t runs;  /* The total of a counter is the mean of so many. */
    int64_t factor; /* Brings the event's counts to the scale of the metric. */
};

struct metric {
    const char *name, *unit;
    const struct producer *producer; /* The new side's, if that has it. */
    int scale;
    struct metric_side side[SIDES];
    bool sampled;
    bool tested; /* Both sides say how many samples they took, so noise can be told from change. */
    /* For a mere count of samples: what a new one stands for, over what an old one did. Else 1. */
    double period_ratio;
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

/* Adds a row of one side's profile, such as a location's self costs, to that side of the change. */
void metric_add(const struct metric *metric, enum side side, const int64_t *costs,
                struct change *change);
/* For a tested metric: whether chance explains the change, if true costs may differ by `drift`. */
bool metric_is_noise(const struct metric *metric, const struct change *change, double drift);
/* Sets the verdict, once both sides are added up. */
void metric_judge(const struct metric *metric, struct change *change);

static inline int64_t diff_delta(const struct change *change)
{
    return change->cost[SIDE_NEW] - change->cost[SIDE_OLD];
}

static inline bool diff_is_real(const struct change *change)
{
    return change->verdict == VERDICT_BETTER || change->verdict == VERDICT_WORSE;
}

void diff_add_change(struct change *sum, const struct change *term);

/* "same", "better", "worse" or "noise". */
const char *diff_verdict_name(enum cost_verdict verdict);
