#include "parsers/formats/timings/perf_stat.h"

#include "parsers/formats/timings/durations.h"
#include "parsers/formats/timings/reader.h"

/* What one run of perf stat says. A time that it lacks is negative. */
struct run {
    const char *command, *repeats, *stddev, *each;
    double elapsed, duration, user, system, task_clock;
};

static void note_counter(struct run *run, const struct counter *counter)
{
    struct span modified = span_of(counter->name), name = span_take_field(&modified, ':');
    double *time = span_is(name, "elapsed")         ? &run->elapsed
                   : span_is(name, "duration_time") ? &run->duration
                   : span_is(name, "user")          ? &run->user
                   : span_is(name, "sys")           ? &run->system
                   : span_is(name, "task-clock")    ? &run->task_clock
                                                    : NULL;
    double unit_ms = unit_length(span_of(counter->unit));
    if (time && unit_ms > 0 && counter->state == COUNTER_COUNTED)
        *time = decimal_to_double(counter->value) * unit_ms;
}

static void note_fact(struct run *run, const struct fact *fact)
{
    if (strcmp(fact->key, FACT_COMMAND) == 0 && *fact->value)
        run->command = fact->value;
    else if (strcmp(fact->key, "repeats") == 0)
        run->repeats = fact->value;
    else if (strcmp(fact->key, "elapsed stddev") == 0)
        run->stddev = fact->value;
    else if (strcmp(fact->key, "elapsed in each run") == 0)
        run->each = fact->value;
}

static void add_run(struct study *study, const struct run *run, const char *label)
{
    uint64_t repeats = 1;
    if (!span_to_unsigned(span_of(run->repeats), &repeats) || !repeats)
        repeats = 1;
    struct timing wall = {.label = arena_copy(&study->arena, span_of(label)),
                          .clock = TIMING_CLOCK_WALL,
                          .ms = run->elapsed >= 0 ? run->elapsed : run->duration,
                          .runs = (uint32_t)MIN(repeats, TIMING_UNCOUNTED)};
    struct timing cpu = wall;
    cpu.clock = TIMING_CLOCK_CPU;
    cpu.ms = run->user >= 0 && run->system >= 0 ? run->user + run->system
             : wall.ms < 0                      ? run->task_clock
                                                : -1;
    struct decimal seconds;
    if (decimal_parse(span_of(run->stddev), &seconds) && seconds.units > 0)
        wall.stddev_ms = decimal_to_double(seconds) * MS_PER_SECOND;
    struct duration each;
    for (struct span rest = span_of(run->each); duration_take(&rest, '.', &each);
         span_take(&rest, "; "))
        ARRAY_PUSH(study->timings,
                   (struct timing){wall.label, wall.clock, each.amount * MS_PER_SECOND,
                                   each.step * MS_PER_SECOND, 1, 0, NULL});
    if (wall.ms >= 0 && !run->each)
        ARRAY_PUSH(study->timings, wall);
    if (cpu.ms >= 0)
        ARRAY_PUSH(study->timings, cpu);
}

void timings_from_perf_stat(const struct profile *profile, const char *name, bool prefers_name,
                            struct study *study)
{
    /* Each run has a counter, whatever numbers an archive gives them. */
    uint32_t count = MIN(profile_run_count(profile), profile->counters.count);
    AUTO_FREE struct run *runs = memory_zeroed((size_t)count + 1, sizeof *runs);
    for (uint32_t i = 1; i <= count; i++)
        runs[i] =
            (struct run){.elapsed = -1, .duration = -1, .user = -1, .system = -1, .task_clock = -1};
    ARRAY_EACH (counter, profile->counters)
        if (counter->run <= count)
            note_counter(&runs[counter->run], counter);
    ARRAY_EACH (fact, profile->facts)
        if (fact->run <= count)
            note_fact(&runs[fact->run], fact);
    for (uint32_t i = 2; i <= count; i++)
        if (!span_equal(span_of(runs[i].command), span_of(runs[1].command)))
            prefers_name = false;
    for (uint32_t i = 1; i <= count; i++)
        add_run(study, &runs[i], prefers_name || !runs[i].command ? name : runs[i].command);
}
