/* The program is off the CPU. */
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.5;
static const double LEAST_WAIT = 0.25; /* In seconds: a busy machine can delay any short run. */

static void seek(struct inquiry *inquiry)
{
    for (struct counter_run run = {0}; counter_next_run(inquiry->counted, &run);) {
        double elapsed = counter_seconds(run, "elapsed"), busy = counter_cpu_seconds(run),
               wait = elapsed - busy;
        if (busy <= 0 || wait < LEAST_WAIT || wait / elapsed < LEAST_SHARE)
            continue;
        SAY(inquiry, "%s is off the CPU for %s of its %s, which no profile of CPU time shows",
            sentence_run(inquiry, run), sentence_percent(inquiry, wait / elapsed),
            sentence_time(inquiry, elapsed));
        inquiry_add(inquiry, wait / elapsed, (struct spot){0});
    }
}

const struct rule rule_waiting = {
    .kind = "waiting",
    .hint = "It sleeps, or waits for input, a disk, a lock or a free core.",
    .seek = seek,
};
