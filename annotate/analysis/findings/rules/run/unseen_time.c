/* A tool that sees only the program's own code missed much of the run. */
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.5;

static double profiled_seconds(const struct profile *profile)
{
    ARRAY_EACH (event, profile->events)
        if (event_seconds_per(event->unit) > 0)
            return decimal_to_double((struct decimal){event->total, event->scale}) *
                   event_seconds_per(event->unit);
    return 0;
}

static void seek(struct inquiry *inquiry)
{
    const struct study *study = inquiry->tally->study;
    const struct profile *narrow = study_profile_with(study, TRAIT_SEES_PROGRAM),
                         *wide = inquiry->counted;
    if (!narrow || profile_partial(narrow))
        return;
    struct counter_run run = {0};
    double seen = profiled_seconds(narrow), all = 0;
    if (counter_next_run(wide, &run) && profile_run_count(wide) == 1)
        all = counter_cpu_seconds(run);
    if (all <= 0 && (wide = study_profile_with(study, TRAIT_SEES_SYSTEM)))
        all = profiled_seconds(wide);
    if (!wide || all < LEAST_SECONDS || (all - seen) / all < LEAST_SHARE)
        return;
    SAY(inquiry, "%s misses %s of the CPU time: it saw %s, and %s %s", narrow->producer->name,
        sentence_percent(inquiry, (all - seen) / all), sentence_time(inquiry, seen),
        wide->producer->name, sentence_time(inquiry, all));
    inquiry_add(inquiry, (all - seen) / all, (struct spot){0});
}

const struct rule rule_unseen_time = {
    .kind = "unseen-time",
    .hint = "gprof does not see shared libraries or the kernel; perf does.",
    .seek = seek,
};
