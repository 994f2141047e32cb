#include "annotate/record/recording.h"

#include "annotate/record/cross_check.h"
#include "annotate/record/scratch.h"
#include "parsers/model/builder.h"

#include <math.h>
#include <unistd.h>

static unsigned count_wanted(const struct recording_plan *plan)
{
    unsigned count = 0;
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        count += plan->wanted[tool];
    return count;
}

static bool is_asked_for(const struct recording_plan *plan, const struct profiler *profiler)
{
    return plan->wanted[profiler - profilers] || plan->flags[profiler - profilers].count;
}

/* A tool that nobody asked for is left out; otherwise this is an error, and false. */
static bool give_up(struct recording *recording, struct setup *setup, const char *why)
{
    const struct profiler *profiler = setup->profiler;
    setup->profiler = NULL;
    if (supervisor_stopped())
        return !supervisor_cancelled();
    if (is_asked_for(recording->plan, profiler))
        return diag_error(recording->diag, NULL, 0, "cannot record with %s: %s", profiler->name,
                          why);
    diag_note(recording->diag, NULL, 0, "leaving out %s: %s", profiler->name, why);
    return true;
}

static bool is_chosen(const struct recording *recording, const struct profiler *profiler)
{
    const struct recording_plan *plan = recording->plan;
    if (count_wanted(plan))
        return plan->wanted[profiler - profilers];
    if (plan->process || plan->seconds)
        return profiler->suits_a_while;
    return !profiler->needs_pg || recording->program.writes_gmon;
}

static bool set_up(struct recording *recording, int tool)
{
    const struct profiler *profiler = &profilers[tool];
    struct string_list flags = recording->plan->flags[tool];
    if (!is_chosen(recording, profiler))
        return !flags.count ||
               diag_error(recording->diag, NULL, 0,
                          "there are flags for %s, which is not run; add it to --with",
                          profiler->name);
    struct setup *setup = &recording->setups[tool];
    *setup = (struct setup){
        .profiler = profiler,
        .program = &recording->program,
        .flags = flags,
        .folder = arena_printf(&recording->arena, "%s/%s", recording->folder, profiler->name),
        .arena = &recording->arena,
    };
    const char *why = stage_set_up(setup);
    return !why || give_up(recording, setup, why);
}

bool recording_begin(struct recording *recording, const struct recording_plan *plan,
                     struct diag *diag)
{
    *recording = (struct recording){.plan = plan, .diag = diag};
    struct program *program = &recording->program;
    supervisor_begin(&recording->supervisor, count_wanted(plan) ? count_wanted(plan) > 1
                                                                : !plan->process && !plan->seconds);
    if (plan->process ? !program_of_process(plan->process, program, &recording->arena, diag)
                      : !program_inspect(plan->command, program, &recording->arena, diag))
        return false;
    recording->folder = scratch_create(&recording->arena, diag);
    if (!recording->folder)
        return false;
    bool ok = true;
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        ok = set_up(recording, tool) && ok;
    if (ok && program->is_elf && !program->has_debug_information)
        diag_warning(diag, program->command[0], 0,
                     "it has no debug information, so its cost will have no lines; compile with -g "
                     "and do not strip it");
    return ok;
}

static const char *rough_time(double seconds, struct arena *arena)
{
    enum {
        MINUTE = 60,
        HOUR = 60 * MINUTE,
    };
    if (seconds >= 2 * HOUR)
        return arena_printf(arena, "%.0f hours", seconds / HOUR);
    return seconds >= 2 * MINUTE ? arena_printf(arena, "%.0f minutes", seconds / MINUTE)
                                 : arena_printf(arena, "%.0f0 seconds", seconds / 10);
}

/* Valgrind slows down only what the program computes, and runs one thread at a time. */
static void announce(struct recording *recording, const struct stage *stage)
{
    enum {
        LONG_SECONDS = 10
    };
    const struct profiler *profiler = stage->setup->profiler;
    const struct stage *earlier = stage->earlier;
    bool is_slow = profiler->slowdown > 1 && !stage->seconds;
    double seconds = 0;
    if (is_slow && earlier)
        seconds =
            MAX(earlier->outcome.seconds - earlier->outcome.cpu_seconds, 0) +
            earlier->outcome.cpu_seconds * profiler->slowdown / earlier->setup->profiler->slowdown;
    if (seconds >= LONG_SECONDS)
        diag_note(recording->diag, NULL, 0,
                  "recording with %s, which is likely to take about %s; Ctrl-C keeps what is "
                  "measured by then",
                  profiler->name, rough_time(seconds, &recording->arena));
    else if (isatty(STDERR_FILENO) && is_slow && !earlier)
        diag_note(recording->diag, NULL, 0,
                  "recording with %s, under which a program takes about %u times as long",
                  profiler->name, profiler->slowdown);
    else if (isatty(STDERR_FILENO))
        diag_note(recording->diag, NULL, 0, "recording with %s%s", profiler->name,
                  recording->program.id && !stage->seconds ? ", until Ctrl-C" : "");
}

/* Process ids give way to numbers from 1, so that names are the same in every recording. */
static void rename_files(struct recording *recording, struct stage *stage)
{
    for (uint32_t i = 0; i < stage->files.count; i++) {
        const char *path = arena_printf(&recording->arena, "%s/%s", recording->folder,
                                        stage->setup->profiler->file_name);
        if (stage->files.count > 1)
            path = arena_printf(&recording->arena, "%s-%u", path, i + 1);
        if (rename(stage->files.at[i], path) == 0)
            stage->files.at[i] = path;
    }
}

static bool run_stage(struct recording *recording, struct setup *setup)
{
    const struct profiler *profiler = setup->profiler;
    struct stage stage = {
        .setup = setup,
        .command = recording->program.command,
        .seconds = recording->plan->seconds,
        .earlier = recording->stage_count ? &recording->stages[recording->stage_count - 1] : NULL,
    };
    announce(recording, &stage);
    stage_run(&stage, &recording->supervisor);
    /* The start of a run would only be in the way of the whole ones. */
    if (stage.tool_fault && stage.earlier && !stage.earlier->tool_fault &&
        !is_asked_for(recording->plan, profiler))
        stage.failure = stage.tool_fault;
    if (!stage.failure) {
        rename_files(recording, &stage);
        recording->stages[recording->stage_count++] = stage;
        return !supervisor_cancelled();
    }
    stage_free(&stage);
    if (stage.is_damaged && !supervisor_cancelled())
        return diag_error(recording->diag, NULL, 0, "cannot record with %s: %s", profiler->name,
                          stage.failure);
    return give_up(recording, setup, stage.failure);
}

bool recording_run(struct recording *recording)
{
    for (unsigned turn = 1; turn <= PROFILER_COUNT; turn++)
        for (int tool = 0; tool < PROFILER_COUNT && !supervisor_stopped(); tool++)
            if (recording->setups[tool].profiler && profilers[tool].turn == turn &&
                !run_stage(recording, &recording->setups[tool]))
                return false;
    supervisor_settle();
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        for (uint32_t i = 0; i < recording->stage_count; i++)
            if (recording->stages[i].setup == &recording->setups[tool])
                ARRAY_EACH (path, recording->stages[i].files)
                    ARRAY_PUSH(recording->files, *path);
    if (recording->stage_count || supervisor_cancelled())
        return !supervisor_cancelled();
    return diag_error(recording->diag, NULL, 0, "%s",
                      supervisor_stopped()
                          ? "Ctrl-C came before anything was measured"
                          : "no profiler could record here; valgrind is the one that needs no "
                            "permission");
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
static void report_doubt(struct recording *recording, uint32_t first, const struct doubt *doubt)
{
    AUTO(buffer) tools = {0};
    bool is_new = true;
    for (uint32_t i = 0; i < recording->stage_count; i++) {
        if (!has_doubt(&recording->stages[i], doubt))
            continue;
        is_new = is_new && i >= first;
        buffer_printf(&tools, "%s%s", tools.size ? ", " : "",
                      recording->stages[i].setup->profiler->name);
    }
    const char *name = recording->program.command[0];
    if (!is_new)
        return;
    if (doubt->kind == DOUBT_FAILED)
        diag_warning(recording->diag, name, 0, "%s under %s; the profile is of that failed run",
                     doubt->text, buffer_string(&tools));
    else if (doubt->kind == DOUBT_COUNTED_TWICE ||
             span_is(span_of(recording->stages[first].tool_fault), doubt->text))
        diag_warning(recording->diag, name, 0, "%s", doubt->text);
    else if (doubt->kind != DOUBT_PARTIAL)
        diag_report(recording->diag,
                    doubt->kind == DOUBT_STOPPED ? SEVERITY_NOTE : SEVERITY_WARNING, name, 0,
                    "under %s, %s", buffer_string(&tools), doubt->text);
}

/* The first failure that was the program's own. */
static void note_exit_status(const struct recording *recording, struct provenance *provenance)
{
    for (uint32_t i = 0; i < recording->stage_count && !provenance->exit_status; i++) {
        const struct stage *stage = &recording->stages[i];
        if (stage->tool_fault || doubts_find(&stage->doubts, DOUBT_STOPPED))
            continue;
        provenance->has_exit_status = true;
        provenance->exit_status = stage->outcome.status;
    }
}

void recording_describe(struct recording *recording, struct study *study)
{
    study->provenance.command = quoted_command(recording->program.command, &study->arena);
    note_exit_status(recording, &study->provenance);
    cross_check(recording->stages, recording->stage_count, study);
    for (uint32_t i = 0; i < recording->stage_count; i++) {
        const struct stage *stage = &recording->stages[i];
        struct profile *profile = stage_profile(stage, study);
        if (!profile)
            continue;
        study_note_version(study, profile->producer, stage->setup->version);
        char digits[DECIMAL_TEXT_SIZE];
        if (stage->rate)
            build_fact(profile, 0, SPAN(FACT_SAMPLING_RATE),
                       decimal_format((struct decimal){llround(stage->rate * 1e3), 3}, digits));
        ARRAY_EACH (doubt, stage->doubts) {
            build_doubt(profile, *doubt);
            report_doubt(recording, i, doubt);
        }
    }
}

void recording_end(struct recording *recording)
{
    if (recording->folder)
        scratch_remove(recording->folder);
    for (int tool = 0; tool < PROFILER_COUNT; tool++) {
        free(recording->setups[tool].arguments.at);
        free(recording->setups[tool].environment.at);
        stage_free(&recording->stages[tool]);
    }
    free(recording->files.at);
    arena_free(&recording->arena);
    supervisor_end(&recording->supervisor);
}
