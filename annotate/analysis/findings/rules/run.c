/* What whole-run figures tell, and what the profilers did not see. */
#include "annotate/analysis/findings/inquiry.h"
#include "annotate/analysis/query/counters.h"

#include <math.h>

static double value_of(const struct counter *counter)
{
    return counter ? decimal_to_double(counter->value) : 0;
}

static double seconds_in(struct counter_run run, const char *name)
{
    const struct counter *counter = counter_named(run, name);
    return counter ? value_of(counter) * event_seconds_per(counter->unit) : 0;
}

static double cpu_seconds(struct counter_run run)
{
    double clock = MAX(seconds_in(run, "task-clock"), seconds_in(run, "cpu-clock"));
    return clock > 0 ? clock : seconds_in(run, "user") + seconds_in(run, "sys");
}

static void offer_time(struct inquiry *inquiry, struct finding finding, double least_share)
{
    if (finding.out_of < LEAST_SECONDS)
        return;
    finding.share = finding.seconds / finding.out_of;
    if (finding.share >= least_share)
        ARRAY_PUSH(inquiry->found, finding);
}

static void seek_stalls(struct inquiry *inquiry, struct counter_run run, struct finding base,
                        enum finding_kind kind)
{
    double cycles = value_of(counter_named(run, "cycles"));
    struct finding worst = base;
    worst.kind = kind;
    for (const struct miss_event *event = miss_events; event->name && cycles > 0; event++) {
        const struct counter *counter = counter_named(run, event->name);
        double misses = value_of(counter), tries = value_of(counter_named(run, event->tries));
        double share = MIN(misses * event_type_of(span_of(event->name))->penalty / cycles, 1);
        if (event->kind != kind || share <= worst.share || cycles < LEAST_CYCLES)
            continue;
        worst.share = share;
        worst.counter = counter;
        worst.rate = tries >= misses ? misses / tries : 0;
        worst.attempts = tries >= misses ? event->attempts : NULL;
    }
    if (worst.share >= STALL_SHARE)
        ARRAY_PUSH(inquiry->found, worst);
}

/* Whether the samples have traced the kernel's time already. */
static bool kernel_is_explained(const struct inquiry *inquiry)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == FINDING_KERNEL || finding->kind == FINDING_PAGE_FAULTS ||
            (finding->kind == FINDING_IO &&
             profile_has(inquiry->tally->columns.at[finding->own.measure->column].profile,
                         TRAIT_SEES_SYSTEM)))
            return true;
    return false;
}

void seek_in_counters(struct inquiry *inquiry)
{
    const struct profile *profile = study_profile_with(inquiry->tally->study, TRAIT_WHOLE_RUNS);
    bool kernel = !kernel_is_explained(inquiry);
    bool caches = !has_finding(inquiry, FINDING_CACHE_MISSES);
    bool branches = !has_finding(inquiry, FINDING_MISPREDICTS);
    for (struct counter_run run = {0}; profile && counter_next_run(profile, &run);) {
        struct finding finding = {.tool = profile->producer->name,
                                  .run = run.count < profile->counters.count ? run.at->run : 0};
        if (caches)
            seek_stalls(inquiry, run, finding, FINDING_CACHE_MISSES);
        if (branches)
            seek_stalls(inquiry, run, finding, FINDING_MISPREDICTS);
        finding.kind = FINDING_KERNEL;
        finding.seconds = seconds_in(run, "sys");
        finding.out_of = finding.seconds + seconds_in(run, "user");
        if (kernel)
            offer_time(inquiry, finding, KERNEL_SHARE);
        finding.kind = FINDING_WAITING;
        finding.out_of = seconds_in(run, "elapsed");
        finding.seconds = finding.out_of - cpu_seconds(run);
        if (cpu_seconds(run) > 0 && finding.seconds >= WAITING_SECONDS)
            offer_time(inquiry, finding, WAITING_SHARE);
    }
}

static double profiled_seconds(const struct profile *profile)
{
    for (uint32_t i = 0; profile && i < profile->events.count; i++) {
        const struct event *event = &profile->events.at[i];
        if (event_seconds_per(event->unit) > 0)
            return decimal_to_double((struct decimal){event->total, event->scale}) *
                   event_seconds_per(event->unit);
    }
    return 0;
}

static void seek_unseen_time(struct inquiry *inquiry)
{
    const struct study *study = inquiry->tally->study;
    const struct profile *gprof = study_profile_with(study, TRAIT_SEES_PROGRAM);
    const struct profile *stat = study_profile_with(study, TRAIT_WHOLE_RUNS);
    const struct profile *whole = study_profile_with(study, TRAIT_SEES_SYSTEM);
    struct finding finding = {.kind = FINDING_UNSEEN, .tool = stat ? stat->producer->name : NULL};
    struct counter_run run = {0};
    if (stat && profile_run_count(stat) == 1 && counter_next_run(stat, &run))
        finding.out_of = cpu_seconds(run);
    if (finding.out_of <= 0 && whole) {
        finding.tool = whole->producer->name;
        finding.out_of = profiled_seconds(whole);
    }
    finding.seconds = finding.out_of - profiled_seconds(gprof);
    if (gprof && !profile_partial(gprof))
        offer_time(inquiry, finding, UNSEEN_SHARE);
}

static void seek_few_samples(struct inquiry *inquiry, const struct part *part)
{
    /* Half the width of a 95% interval around a share of a half, for one sample. */
    static const double margin = 0.98;
    const struct tally *tally = inquiry->tally;
    uint32_t column = part->first_column;
    if (inquiry->cost && tally_part_of(tally, inquiry->cost->column) == part)
        column = inquiry->cost->column;
    double samples;
    if (!part->profile->events.count || !tally_samples(tally, tally->totals, column, &samples))
        return;
    samples = round(samples);
    if (samples >= 0 && samples < TRUSTED_SAMPLES)
        ARRAY_PUSH(inquiry->found, (struct finding){.kind = FINDING_FEW_SAMPLES,
                                                    .tool = part->profile->producer->name,
                                                    .samples = samples,
                                                    .margin = margin / sqrt(MAX(samples, 1))});
}

void seek_blind_spots(struct inquiry *inquiry)
{
    seek_unseen_time(inquiry);
    ARRAY_EACH (part, inquiry->tally->parts)
        seek_few_samples(inquiry, part);
}
