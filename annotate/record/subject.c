#include "annotate/record/subject.h"

#include "annotate/record/cross_check.h"
#include "parsers/model/builder.h"
#include "parsers/model/events.h"
#include "parsers/model/waits.h"

#include <math.h>

const struct stage *subject_latest_stage(const struct workload *workload)
{
    if (workload->stages.count)
        return &workload->stages.at[workload->stages.count - 1];
    return workload->warm_up.setup ? &workload->warm_up : NULL;
}

const struct stage *subject_latest_untraced(const struct workload *workload)
{
    for (uint32_t i = workload->stages.count; i-- > 0;)
        if (!workload->stages.at[i].setup->profiler->traces)
            return &workload->stages.at[i];
    return workload->warm_up.setup ? &workload->warm_up : NULL;
}

bool subject_waits(const struct subject *subject)
{
    ARRAY_EACH (workload, subject->workloads) {
        const struct stage *stage = subject_latest_stage(workload);
        if (stage && stage->setup->profiler->slowdown == 1 &&
            vitals_show_waiting(&stage->outcome.vitals))
            return true;
    }
    return false;
}

uint32_t subject_count_stages(const struct subject *subject, const struct profiler *profiler)
{
    uint32_t count = 0;
    ARRAY_EACH (workload, subject->workloads)
        ARRAY_EACH (stage, workload->stages)
            count += !profiler || stage->setup->profiler == profiler;
    return count;
}

void subject_forget(struct subject *subject, const struct profiler *profiler)
{
    ARRAY_EACH (workload, subject->workloads)
        while (workload->stages.count &&
               subject_latest_stage(workload)->setup->profiler == profiler)
            stage_free(&workload->stages.at[--workload->stages.count]);
}

static void add_files(struct subject_files *files, const struct stage *stage,
                      const struct study *shown)
{
    const struct profile *profile = shown ? stage_profile(stage, shown) : NULL;
    if (profile && profile != study_profile(shown, profile->producer))
        return;
    ARRAY_EACH (path, stage->files) {
        ARRAY_PUSH(files->paths, *path);
        ARRAY_PUSH(files->keys, stage->key);
    }
}

struct subject_files subject_files(const struct subject *subject, const struct study *shown)
{
    struct subject_files files = {0};
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        ARRAY_EACH (workload, subject->workloads)
            ARRAY_EACH (stage, workload->stages)
                if (stage->setup == &subject->setups[tool])
                    add_files(&files, stage, shown);
    return files;
}

/* As one would type it into a shell. */
static const char *quoted_command(const char *const *words, struct arena *arena)
{
    AUTO(buffer) text = {0};
    for (; *words; words++) {
        bool plain = **words;
        for (const char *c = *words; *c; c++)
            plain = plain && (is_letter(*c) || is_digit(*c) || strchr("_-+=/.,:@%", *c));
        buffer_printf(&text, "%s%s", text.size ? " " : "", plain ? "" : "'");
        for (const char *c = *words; *c; c++)
            buffer_add(&text, *c == '\'' ? SPAN("'\\''") : (struct span){c, 1});
        buffer_add_string(&text, plain ? "" : "'");
    }
    return arena_copy(arena, buffer_span(&text));
}

static bool has_doubt(const struct stage *stage, const struct doubt *doubt)
{
    const struct doubt *own = doubts_find(&stage->doubts, doubt->kind);
    return own && strcmp(own->text, doubt->text) == 0;
}

/* Once for all the stages that share it. The user knows of having stopped the recording. */
static void report_doubt(const struct workload *workload, const struct stage *first,
                         const struct doubt *doubt, const char *name, struct diag *diag)
{
    AUTO(buffer) tools = {0};
    const struct setup *named = NULL;
    ARRAY_EACH (stage, workload->stages) {
        bool is_like = stage->setup == first->setup
                           ? doubts_find(&stage->doubts, doubt->kind) != NULL
                           : has_doubt(stage, doubt);
        if (is_like && stage < first)
            return;
        if (is_like && stage->setup != named) {
            named = stage->setup;
            buffer_printf(&tools, "%s%s", tools.size ? ", " : "", named->profiler->name);
        }
    }
    if (doubt->kind == DOUBT_FAILED)
        diag_warning(diag, name, 0, "%s under %s; the profile is of that failed run", doubt->text,
                     buffer_string(&tools));
    else if (doubt->kind == DOUBT_COUNTED_TWICE || span_is(span_of(first->tool_fault), doubt->text))
        diag_warning(diag, name, 0, "%s", doubt->text);
    else if (doubt->kind != DOUBT_PARTIAL)
        diag_report(diag, doubt->kind == DOUBT_STOPPED ? SEVERITY_NOTE : SEVERITY_WARNING, name, 0,
                    "under %s, %s", buffer_string(&tools), doubt->text);
}

/* The first failure that was the program's own. */
static void note_exit_status(const struct workload *workload, struct provenance *provenance)
{
    ARRAY_EACH (stage, workload->stages) {
        if (provenance->exit_status || stage->tool_fault ||
            doubts_find(&stage->doubts, DOUBT_STOPPED))
            continue;
        provenance->has_exit_status = true;
        provenance->exit_status = stage->outcome.status;
    }
}

/* Whichever repeat is shown must tell of what went wrong in any. */
static void share_doubt(const struct workload *workload, const struct stage *source,
                        const struct doubt *doubt, struct study *study)
{
    ARRAY_EACH (stage, workload->stages) {
        struct profile *profile =
            stage->setup == source->setup ? stage_profile(stage, study) : NULL;
        if (profile)
            build_doubt(profile, *doubt);
    }
}

/* perf stat cannot tell waiting from a machine that is busy. */
static void count_blocked_time(const struct stage *stage, struct profile *profile)
{
    const struct vitals *vitals = &stage->outcome.vitals;
    double elapsed = 0;
    ARRAY_EACH (counter, profile->counters)
        if (strcmp(counter->name, "elapsed") == 0)
            elapsed = decimal_to_double(counter->value) * event_seconds_per(counter->unit);
    if (elapsed > 0 && profile_run_count(profile) == 1)
        build_counter(profile, 1, SPAN(COUNTER_BLOCKED), SPAN("seconds"))->value =
            (struct decimal){llround(vitals_blocked(vitals) * elapsed * 1e3), 3};
}

static void describe_stage(const struct stage *stage, struct study *study)
{
    struct profile *profile = stage_profile(stage, study);
    char digits[DECIMAL_TEXT_SIZE];
    if (!profile)
        return;
    count_blocked_time(stage, profile);
    study_note_version(study, profile->producer, stage->setup->version);
    if (stage->rate > 0)
        build_fact(profile, 0, SPAN(FACT_SAMPLING_RATE),
                   decimal_format((struct decimal){llround(stage->rate * 1e3), 3}, digits));
}

/* One tool has it, so that its name is plain. perf stat is the best, as perf record grows as it
 * ends, and Valgrind's size is not the program's at all. */
static void count_resident_size(const struct workload *workload, struct study *study)
{
    const struct profiler *best = NULL;
    ARRAY_EACH (stage, workload->stages) {
        const struct profiler *profiler = stage->setup->profiler;
        if (profiler->slowdown == 1 && (!best || best->grows))
            best = profiler;
    }
    ARRAY_EACH (stage, workload->stages) {
        if (!best || stage->setup->profiler != best)
            continue;
        struct profile *profile = stage_profile(stage, study);
        uint64_t bytes =
            vitals_peak(&stage->outcome.vitals, best->grows ? 0 : stage->outcome.largest_bytes);
        if (profile && bytes)
            build_counter(profile, MAX(profile_run_count(profile), 1), SPAN(COUNTER_PEAK_RESIDENT),
                          SPAN("bytes"))
                ->value.units = (int64_t)bytes;
    }
}

static void describe_workload(const struct subject *subject, struct workload *workload,
                              struct study *study, struct diag *diag)
{
    study->provenance.command = quoted_command(workload->command, &study->arena);
    const char *name = workload->size.units ? study->provenance.command : subject->name;
    note_exit_status(workload, &study->provenance);
    cross_check(workload->stages.at, workload->stages.count, study);
    if (workload->warm_up.setup &&
        cross_check_is_idle_after(&workload->warm_up, workload->stages.at, study))
        diag_warning(diag, name, 0,
                     "it did far less than in its warm-up; unless a cache explains that, have it "
                     "do the same each time, as 'make -B' does");
    ARRAY_EACH (stage, workload->stages)
        describe_stage(stage, study);
    count_resident_size(workload, study);
    ARRAY_EACH (stage, workload->stages) {
        ARRAY_EACH (doubt, stage->doubts) {
            share_doubt(workload, stage, doubt, study);
            report_doubt(workload, stage, doubt, name, diag);
        }
    }
}

void subject_describe(struct subject *subject, struct study *study, struct diag *diag)
{
    ARRAY_EACH (workload, subject->workloads)
        if (workload->stages.count)
            describe_workload(subject, workload, study, diag);
}

void subject_free(struct subject *subject)
{
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        stage_free_setup(&subject->setups[tool]);
    stage_free_setup(&subject->warm_up);
    ARRAY_EACH (workload, subject->workloads) {
        stage_free(&workload->warm_up);
        ARRAY_EACH (stage, workload->stages)
            stage_free(stage);
        free(workload->stages.at);
    }
    free(subject->workloads.at);
}
