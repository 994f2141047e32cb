#include "annotate/record/cross_check.h"

#include "parsers/base/path.h"
#include "parsers/model/events.h"
#include "parsers/model/ownership.h"

/* A run is idle if it does less than a fifth of the first one's work, and that was more than a
 * program's start, whose cost varies. */
static const double idle_share = 0.2, least_seconds = 0.02, least_instructions = 1e6;

/* Either is 0 where the tool does not tell. */
struct work {
    double seconds; /* Of CPU time. */
    double instructions;
};

/* The caller frees the result. The kernel's are left out: it also works for a cold cache. */
static int64_t *samples_by_object(const struct profile *profile)
{
    int64_t *samples = memory_zeroed(profile->objects.count, sizeof *samples);
    uint32_t event = profile_find_event(profile, SPAN("samples"));
    for (uint32_t id = 0; event != NO_ID && id < profile->self.rows; id++) {
        uint32_t function = profile_outermost(profile, id)->function;
        if (ownership_of_function(profile, function) != OWNER_KERNEL)
            samples[profile->functions.at[function].object] +=
                costs_read(&profile->self, id)[event];
    }
    return samples;
}

static struct work work_of(const struct stage *stage, const struct profile *profile)
{
    uint32_t instructions = profile_find_event(profile, SPAN("Ir"));
    struct work work = {0};
    if (instructions != NO_ID)
        work.instructions = (double)profile->events.at[instructions].total;
    AUTO_FREE int64_t *samples = samples_by_object(profile);
    for (uint32_t id = 0;
         stage->rate > 0 && !stage->setup->flags.count && id < profile->objects.count; id++)
        work.seconds += (double)samples[id] / stage->rate;
    ARRAY_EACH (counter, profile->counters)
        if (event_is_clock(span_of(counter->name)))
            work.seconds = decimal_to_double(counter->value) * event_seconds_per(counter->unit);
    return work;
}

static bool has_object(const struct profile *profile, const char *path)
{
    ARRAY_EACH (object, profile->objects)
        if (strcmp(path_basename(object->path), path_basename(path)) == 0)
            return true;
    return false;
}

/* Time and instructions have no rate of exchange. But a tool that sees every call must have met the
 * programs and libraries in which the samples fell. */
static bool missed_sampled_code(const struct profile *sampled, const struct profile *later)
{
    enum {
        LEAST_SAMPLES = 10
    };
    if (!profile_has(later, TRAIT_EVERY_CALL))
        return false;
    AUTO_FREE int64_t *samples = samples_by_object(sampled);
    int64_t met = 0, missed = 0;
    for (uint32_t id = 0; id < sampled->objects.count; id++) {
        const char *path = sampled->objects.at[id].path;
        if (path[0] == '/' && path[1] != '/' && !span_ends(span_of(path), ".map"))
            *(has_object(later, path) ? &met : &missed) += samples[id];
    }
    return missed >= LEAST_SAMPLES && missed > met;
}

static bool is_idle(const struct stage *first, const struct stage *later, const struct study *study)
{
    const struct profile *before = stage_profile(first, study),
                         *after = stage_profile(later, study);
    if (!before || !after)
        return false;
    struct work full = work_of(first, before), again = work_of(later, after);
    /* A tool that gives no time still makes no program faster. */
    double seconds = again.seconds > 0 ? again.seconds : later->outcome.cpu_seconds;
    if (full.seconds > least_seconds && seconds < idle_share * full.seconds)
        return true;
    /* The user's flags may have it count only a part. */
    if (later->setup->flags.count)
        return false;
    if (full.instructions > least_instructions && again.instructions > 0)
        return again.instructions < idle_share * full.instructions;
    return missed_sampled_code(before, after);
}

bool cross_check_is_idle_after(const struct stage *warm_up, const struct stage *first,
                               const struct study *study)
{
    /* No machine is so slow. A cold start costs more than a warm one, so more is allowed for it. */
    static const double fewest_instructions_a_second = 1e8, least_cold_seconds = 0.1;
    const struct profile *profile = stage_profile(first, study);
    double full = warm_up->outcome.cpu_seconds, again = first->outcome.cpu_seconds;
    double instructions =
        profile && !first->setup->flags.count ? work_of(first, profile).instructions : 0;
    if (instructions > 0)
        again = MIN(again, instructions / fewest_instructions_a_second);
    return full > least_cold_seconds && again < idle_share * full;
}

/* The files of gprof do not say whether their processes were forks, so the program is asked. */
static void doubt_forks(struct stage *stage, const struct profile *profile)
{
    bool forks = false;
    ARRAY_EACH (object, profile->objects)
        forks = forks || program_can_fork(object->path);
    if (forks)
        stage_doubt(stage, DOUBT_COUNTED_TWICE, STAGE_FORKS_COUNT_AGAIN,
                    stage->setup->profiler->name, stage->files.count);
}

void cross_check(struct stage *stages, uint32_t count, const struct study *study)
{
    bool has_gone_idle = false;
    for (struct stage *stage = stages; stage < stages + count; stage++) {
        bool is_comparable = stage != stages && !stage->tool_fault && !stage->outcome.stopped &&
                             !stage->setup->program->id &&
                             !doubts_find(&stage->doubts, DOUBT_FAILED);
        has_gone_idle = has_gone_idle || (is_comparable && is_idle(stages, stage, study));
        if (has_gone_idle)
            stage_doubt(stage, DOUBT_UNSEEN_WORK,
                        "the command did far less than in its first run, under %s; have it do the "
                        "same each time, as 'make -B' does, or name one tool in --with",
                        stages->setup->profiler->name);
        const struct profile *profile = stage_profile(stage, study);
        if (profile && stage->setup->profiler->needs_pg && stage->files.count > 1)
            doubt_forks(stage, profile);
    }
    /* Only Valgrind tells how a program's children end. */
    for (const struct stage *witness = stages; witness < stages + count; witness++)
        for (uint32_t i = 0; witness->crash && (stages[i].setup->profiler->slowdown == 1 ||
                                                stages[i].setup->profiler->traces);
             i++)
            stage_doubt(&stages[i], DOUBT_FAILED, "%s", witness->crash);
}
