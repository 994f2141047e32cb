/* The program is off the CPU, and nothing says where. */
#include "annotate/analysis/findings/rule.h"

static const double LEAST_WAIT = 0.25; /* In seconds. */

static void add(struct inquiry *inquiry, double share, const char *hint)
{
    inquiry_add(inquiry, share, (struct spot){0})->hint = hint;
}

static void seek_in_bare_counters(struct inquiry *inquiry)
{
    for (struct counter_run run = {0}; counter_next_run(inquiry->counted, &run);) {
        double elapsed = counter_seconds(run, "elapsed"), busy = counter_cpu_seconds(run),
               wait = elapsed - busy;
        if (busy <= 0 || wait < LEAST_WAIT || wait / elapsed < WAITING_MOSTLY)
            continue;
        SAY(inquiry, "%s is off the CPU for %s of its %s, which no profile of CPU time shows",
            sentence_run(inquiry, run), sentence_percent(inquiry, wait / elapsed),
            sentence_time(inquiry, elapsed));
        add(inquiry, wait / elapsed,
            "It waits, or the machine was busy; 'linelight record' tells which, and where.");
    }
}

static void seek(struct inquiry *inquiry)
{
    const struct waiting *waiting = &inquiry->waiting;
    ARRAY_EACH (finding, inquiry->found)
        if (!finding->is_of_cpu &&
            (finding->kind == rule_lock.kind || finding->kind == rule_sleep.kind ||
             finding->kind == rule_slow_io.kind))
            return;
    if (waiting->length <= 0) {
        seek_in_bare_counters(inquiry);
    } else if (waiting->blocked >= LEAST_WAIT && waiting->share >= WAITING_MOSTLY) {
        SAY(inquiry, "The run waits for %s, %s of its time, which no profile of CPU time shows",
            sentence_time(inquiry, waiting->blocked), sentence_percent(inquiry, waiting->share));
        add(inquiry, waiting->share,
            waiting->delay
                ? "No call here is to blame: see '--event wait', or look for mapped files "
                  "and swapping."
                : inquiry->rule->hint);
    }
}

const struct rule rule_waiting = {
    .kind = "waiting",
    .hint = "'linelight record --with strace' finds the line.",
    .seek = seek,
};
