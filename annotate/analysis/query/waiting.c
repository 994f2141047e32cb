#include "annotate/analysis/query/waiting.h"

#include "annotate/analysis/query/counters.h"
#include "parsers/text/units.h"

static double sum_of(const struct profile *profile, const char *counter)
{
    double seconds = 0;
    for (struct counter_run run = {0}; counter_next_run(profile, &run);)
        seconds += counter_seconds(run, counter);
    return seconds;
}

static void count_blocked(struct waiting *waiting, const struct profile *counted)
{
    for (struct counter_run run = {0}; counter_next_run(counted, &run);) {
        if (!counter_named(run, COUNTER_BLOCKED))
            continue;
        double blocked = counter_seconds(run, COUNTER_BLOCKED);
        waiting->blocked += blocked;
        waiting->length += MIN(counter_seconds(run, "elapsed"), blocked + counter_cpu_seconds(run));
    }
    waiting->share = waiting->length > 0 ? MIN(waiting->blocked / waiting->length, 1) : 0;
}

double waiting_seconds(const struct tally *tally, const struct measure *measure)
{
    return (double)measure_count(measure, tally->totals) * unit_length(span_of(measure->unit)) /
           MS_PER_SECOND;
}

static struct system_calls system_calls_of(const struct measures *measures)
{
    static const double seconds_per_instruction = 1e-9;
    const struct measure *time = measures_find(measures, "sysTime"),
                         *cpu = measures_find(measures, "sysCpuTime"),
                         *instructions = measures_find(measures, "Ir");
    if (!time || !instructions)
        return (struct system_calls){0};
    struct system_calls calls = {.wait = *time};
    if (cpu && tally_part_of(measures->tally, cpu->column) ==
                   tally_part_of(measures->tally, time->column)) {
        calls.wait.kind = MEASURE_SUM;
        calls.wait.over = (struct formula){{{time->column, 1}, {cpu->column, -1}}, 2};
    }
    calls.seconds = waiting_seconds(measures->tally, &calls.wait);
    calls.work =
        seconds_per_instruction * (double)measure_count(instructions, measures->tally->totals);
    return calls;
}

struct measure waiting_measure(const struct measures *measures, const struct waiting *waiting,
                               const char *event)
{
    struct measure measure = *waiting->delay;
    const struct part *part = tally_part_of(measures->tally, measure.column);
    for (uint32_t id = 0; id < part->profile->events.count; id++)
        if (strcmp(part->profile->events.at[id].name, event) == 0)
            measure.column = part->first_column + id;
    return measure;
}

/* Tracing slows a program down and draws its calls out. So where a run without it says how long
 * nothing ran, the trace only shares that out. */
static void share_out(struct waiting *waiting, const struct measures *measures, double length)
{
    double seconds[WAIT_CAUSES];
    for (enum wait_kind kind = 0; kind < WAIT_CAUSES; kind++) {
        struct measure delay = waiting_measure(measures, waiting, wait_delay_event(kind));
        seconds[kind] = waiting_seconds(measures->tally, &delay);
        waiting->shares[kind] = seconds[kind] / length;
    }
    double stalled = seconds[WAIT_SLEEP] + seconds[WAIT_IO];
    if (waiting->length > 0 && stalled > WAITING_DRAWN_OUT * waiting->blocked)
        waiting->shrinkage = waiting->blocked / stalled;
    waiting->traced = length;
    for (enum wait_kind kind = 0; kind < WAIT_CAUSES; kind++) {
        if (kind != WAIT_LOCK && stalled > 0 && waiting->length > 0)
            waiting->shares[kind] =
                seconds[kind] / stalled * MIN(stalled / waiting->length, waiting->share);
        waiting->placed += waiting->shares[kind];
    }
    /* The shares come from two runs, and may overlap. */
    for (enum wait_kind kind = 0; kind < WAIT_CAUSES; kind++)
        waiting->shares[kind] /= MAX(waiting->placed, 1);
    waiting->placed = MIN(waiting->placed, 1);
}

struct waiting waiting_of(const struct measures *measures)
{
    const struct study *study = measures->tally->study;
    const struct profile *counted = study_profile_with(study, TRAIT_WHOLE_RUNS),
                         *trace = study_profile_with(study, TRAIT_TIMES_CALLS);
    struct waiting waiting = {system_calls_of(measures), .shrinkage = 1};
    count_blocked(&waiting, counted);
    ARRAY_EACH (measure, measures->all)
        if (measures->tally->columns.at[measure->column].profile == trace &&
            strcmp(measure->name, EVENT_DELAY) == 0)
            waiting.delay = measure;
    double least = sum_of(trace, COUNTER_TRACED_AT_LEAST), elapsed = sum_of(counted, "elapsed");
    double length = sum_of(trace, COUNTER_TRACED) + least;
    if (!waiting.delay || length <= 0)
        return waiting;
    waiting.is_of_run = least <= 0 || elapsed > 0;
    share_out(&waiting, measures, least > 0 ? MAX(length, elapsed) : length);
    if (waiting.is_of_run)
        waiting.share = MAX(waiting.share, waiting.placed);
    return waiting;
}
