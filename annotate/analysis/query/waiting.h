/* waiting.h: how much of a run's elapsed time goes to waiting. Waiting for a core is not that. */
#pragma once

#include "annotate/analysis/query/measures.h"
#include "parsers/model/waits.h"

/* From this share on, a run mostly waits. */
#define WAITING_MOSTLY 0.5
/* Times that a trace makes so much longer are scaled down. */
#define WAITING_DRAWN_OUT 1.5

/* What callgrind's --collect-systime shows. It includes Valgrind's own loading of symbols. */
struct system_calls {
    struct measure wait; /* Their time, less their CPU time where that is known. */
    double seconds;      /* Its total, or 0 if there is no such measure. */
    double work;         /* In seconds, a generous guess at what the instructions take. */
};

struct waiting {
    struct system_calls calls;
    double share; /* Of the run, as far as that is known; else 0. */
    /* In seconds, where `record` counted them; else 0. The length leaves out waiting for a core. */
    double blocked, length;

    const struct measure *delay; /* NULL without a trace. */
    bool is_of_run;              /* Otherwise these are shares of as much as the trace shows. */
    double placed, shares[WAIT_CAUSES]; /* Those that the trace accounts for. */
    double traced;                      /* The trace's length, in seconds. */
    /* What turns its times of sleep and of input and output into those without it: 1, unless it
     * drew them out by much. */
    double shrinkage;
};

struct waiting waiting_of(const struct measures *measures);

/* The total of a measure of time. */
double waiting_seconds(const struct tally *tally, const struct measure *measure);

/* A measure for one of the trace's hidden events. */
struct measure waiting_measure(const struct measures *measures, const struct waiting *waiting,
                               const char *event);
