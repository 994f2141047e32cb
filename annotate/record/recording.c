#include "annotate/record/recording.h"

#include "annotate/record/forecast.h"
#include "annotate/record/perf.h"
#include "annotate/record/scratch.h"

#include <errno.h>
#include <math.h>

/* How many times as long a program may take under a trace that nobody asked for. */
static const double PATIENCE = 10;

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

static uint32_t size_count(const struct recording_plan *plan)
{
    return MAX(plan->sizes.count, 1);
}

/* A tool that nobody asked for is left out; otherwise this is an error, and false. */
static bool give_up(struct recording *recording, const struct profiler *profiler, const char *why)
{
    recording->is_run[profiler - profilers] = false;
    ARRAY_EACH (subject, recording->subjects)
        subject_forget(subject, profiler);
    if (supervisor_stopped())
        return !supervisor_cancelled();
    if (is_asked_for(recording->plan, profiler))
        return diag_error(recording->diag, NULL, 0, "cannot record with %s: %s", profiler->name,
                          why);
    diag_note(recording->diag, NULL, 0, "leaving out %s%s: %s", profiler->name,
              profiler->traces ? ", which would find where the program waits" : "", why);
    return true;
}

static enum occasion occasion_of(const struct recording_plan *plan)
{
    if (plan->process || plan->seconds > 0)
        return OCCASION_A_WHILE;
    if (plan->sizes.count)
        return OCCASION_SIZES;
    return plan->command_count > 1 ? OCCASION_COMPARISON : OCCASION_WHOLE_RUN;
}

static bool is_chosen(const struct recording *recording, const struct profiler *profiler)
{
    const struct recording_plan *plan = recording->plan;
    if (count_wanted(plan))
        return plan->wanted[profiler - profilers];
    ARRAY_EACH (subject, recording->subjects)
        if (profiler->needs_pg && !subject->program.writes_gmon)
            return false;
    return profiler->default_on & occasion_of(plan);
}

static const char *set_up_for(struct recording *recording, struct subject *subject,
                              struct setup *setup, const struct profiler *profiler)
{
    setup->profiler = profiler;
    setup->program = &subject->program;
    setup->runs = MAX(recording->plan->repeats, 1) * size_count(recording->plan);
    setup->has_sizes = recording->plan->sizes.count > 0;
    setup->folder = arena_printf(&recording->arena, "%s/%s-%d", recording->folder, profiler->name,
                                 (int)(subject - recording->subjects.at));
    setup->arena = &recording->arena;
    return stage_set_up(setup);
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
    ARRAY_EACH (subject, recording->subjects) {
        subject->setups[tool].flags = flags;
        const char *why = set_up_for(recording, subject, &subject->setups[tool], profiler);
        if (why)
            return give_up(recording, profiler, why);
    }
    recording->is_run[tool] = true;
    return true;
}

static const char *const *at_size(const char *const *words, const char *size, struct arena *arena)
{
    size_t count = 0;
    while (words[count])
        count++;
    const char **sized = arena_alloc(arena, count + 1, sizeof *sized);
    for (size_t i = 0; i < count; i++) {
        AUTO(buffer) word = {0};
        const char *rest = words[i];
        for (const char *mark; (mark = strstr(rest, SIZE_MARK)); rest = mark + strlen(SIZE_MARK))
            buffer_printf(&word, "%.*s%s", (int)(mark - rest), rest, size);
        buffer_add_string(&word, rest);
        sized[i] = arena_copy(arena, buffer_span(&word));
    }
    return sized;
}

static bool add_subject(struct recording *recording, enum side side)
{
    const struct recording_plan *plan = recording->plan;
    struct planned_command command = plan->commands[side];
    struct arena *arena = &recording->arena;
    ARRAY_PUSH(recording->subjects, (struct subject){.arena = arena});
    struct subject *subject = &recording->subjects.at[side];
    struct program *program = &subject->program;
    if (plan->process && !program_of_process(plan->process, program, arena, recording->diag))
        return false;
    for (uint32_t i = 0; i < size_count(plan); i++) {
        struct workload workload = {.command = plan->process ? program->command : command.words};
        if (plan->sizes.count) {
            workload.size = plan->sizes.at[i].value;
            workload.command = at_size(command.words, plan->sizes.at[i].text, arena);
        }
        if (!plan->process &&
            !program_inspect(workload.command, command.folder, program, arena, recording->diag))
            return false;
        ARRAY_PUSH(subject->workloads, workload);
    }
    subject->name = program->command[0];
    if (plan->command_count > 1)
        subject->name =
            arena_printf(arena, "%s (%s)", subject->name, side == SIDE_OLD ? "old" : "new");
    return true;
}

/* It is set up only once the program has been seen to wait. */
static bool is_held_back(const struct recording *recording, int tool)
{
    return profilers[tool].traces && is_chosen(recording, &profilers[tool]) &&
           !is_asked_for(recording->plan, &profilers[tool]);
}

static bool runs_several_times(const struct recording_plan *plan)
{
    return plan->repeats || plan->sizes.count ||
           (count_wanted(plan) ? count_wanted(plan) > 1 : occasion_of(plan) != OCCASION_A_WHILE);
}

bool recording_begin(struct recording *recording, const struct recording_plan *plan,
                     struct diag *diag)
{
    *recording = (struct recording){.plan = plan, .diag = diag};
    supervisor_begin(&recording->supervisor, runs_several_times(plan));
    for (enum side side = 0; side < plan->command_count; side++)
        if (!add_subject(recording, side))
            return false;
    recording->folder = scratch_create(&recording->arena, diag);
    if (!recording->folder)
        return false;
    bool ok = true;
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        ok = (is_held_back(recording, tool) || set_up(recording, tool)) && ok;
    ARRAY_EACH (subject, recording->subjects)
        if (ok && subject->program.is_elf && !program_has_lines(&subject->program, &plan->binaries))
            diag_warning(diag, subject->name, 0,
                         "it has no debug information, so its cost will have no lines; compile "
                         "with -g and do not strip it");
    return ok;
}

static struct stage run_stage(struct recording *recording, const struct setup *setup,
                              const struct workload *workload, uint32_t repeat)
{
    struct stage stage = {
        .setup = setup,
        .key = {workload->size, repeat},
        .command = workload->command,
        .seconds = recording->plan->seconds,
        .earlier = subject_latest_stage(workload),
        .hides_output = recording->subjects.count > 1,
        .is_unasked = setup->profiler->traces && !is_asked_for(recording->plan, setup->profiler),
    };
    if (stage.is_unasked && stage.earlier)
        stage.seconds = PATIENCE * (stage.earlier->outcome.seconds + 1);
    stage_run(&stage, &recording->supervisor);
    return stage;
}

/* It fills the caches that the first run would otherwise pay for alone. */
static bool warm_up(struct recording *recording, struct subject *subject)
{
    const char *why = set_up_for(recording, subject, &subject->warm_up, &profilers_warm_up);
    ARRAY_EACH (workload, subject->workloads)
        if (!why && !supervisor_stopped())
            workload->warm_up = run_stage(recording, &subject->warm_up, workload, 0);
    return !why || diag_error(recording->diag, NULL, 0, "%s", why);
}

/* Keeps its files, or gives it a failure. */
static void settle_stage(struct recording *recording, struct stage *stage)
{
    /* The start of a run would only be in the way of the whole ones. */
    if (stage->tool_fault && stage->earlier && !stage->earlier->tool_fault &&
        !is_asked_for(recording->plan, stage->setup->profiler))
        stage->failure = stage->tool_fault;
    if (!stage->failure)
        stage_keep_files(stage);
}

/* Runs each command once at one size. The second goes first every other time, so that drift falls
 * on both alike. Ctrl-C leaves a run that is cut short only if no whole one is like it. */
static bool run_turn(struct recording *recording, int tool, uint32_t size, uint32_t repeat)
{
    struct subject *subjects = recording->subjects.at;
    uint32_t count = recording->subjects.count;
    struct stage stages[SIDES] = {{0}};
    const struct stage *failed = NULL;
    for (uint32_t i = 0; i < count && !failed && !(i && supervisor_stopped()); i++) {
        uint32_t side = repeat % 2 ? i : count - 1 - i;
        stages[side] = run_stage(recording, &subjects[side].setups[tool],
                                 &subjects[side].workloads.at[size], repeat);
        settle_stage(recording, &stages[side]);
        failed = stages[side].failure ? &stages[side] : NULL;
    }
    bool is_dropped = supervisor_stopped() && (count > 1 || size || repeat > 1);
    for (uint32_t side = 0; side < count; side++) {
        if (failed || is_dropped)
            stage_free(&stages[side]);
        else
            ARRAY_PUSH(subjects[side].workloads.at[size].stages, stages[side]);
    }
    if (supervisor_cancelled() || is_dropped || !failed)
        return !supervisor_cancelled();
    if (failed->is_damaged)
        return diag_error(recording->diag, NULL, 0, "cannot record with %s: %s",
                          profilers[tool].name, failed->failure);
    return give_up(recording, &profilers[tool], failed->failure);
}

/* Valgrind's counts hardly vary, and cost the most. */
static uint32_t repeats_of(const struct recording *recording, int tool)
{
    bool has_clock = recording->plan->repeats_by_default;
    for (int other = 0; other < PROFILER_COUNT; other++)
        has_clock |= recording->is_run[other] && profilers[other].slowdown == 1;
    bool is_timed = profilers[tool].slowdown == 1 ||
                    (profilers[tool].traces && is_asked_for(recording->plan, &profilers[tool]));
    return !is_timed && has_clock ? 1 : MAX(recording->plan->repeats, 1);
}

/* Views show each tool's largest size, so a tool that did not get there must not join others. */
static void note_interruption(struct recording *recording, int tool, uint32_t planned)
{
    struct subject *subject = recording->subjects.at;
    uint32_t done = subject_count_stages(subject, &profilers[tool]);
    if (done < recording->plan->sizes.count && done < subject_count_stages(subject, NULL)) {
        subject_forget(subject, &profilers[tool]);
        done = 0;
    }
    if (recording->plan->repeats || recording->plan->sizes.count)
        diag_note(recording->diag, NULL, 0, "Ctrl-C leaves %u of %u runs under %s", done, planned,
                  profilers[tool].name);
}

static bool run_tool(struct recording *recording, int tool)
{
    const struct recording_plan *plan = recording->plan;
    uint32_t repeats = repeats_of(recording, tool), turns = repeats * size_count(plan);
    forecast_announce(recording->subjects.at, recording->subjects.count, &profilers[tool], repeats,
                      plan->seconds, recording->diag);
    for (uint32_t turn = 0; turn < turns && recording->is_run[tool] && !supervisor_stopped();
         turn++)
        if (!run_turn(recording, tool, turn % size_count(plan),
                      plan->repeats ? 1 + turn / size_count(plan) : 0))
            return false;
    if (supervisor_stopped())
        note_interruption(recording, tool, turns);
    return true;
}

/* Sets the tools that are still to run up again, so that one that can times system calls. */
static bool do_without_trace(struct recording *recording, int tracer)
{
    for (int tool = 0; tool < PROFILER_COUNT; tool++) {
        if (!recording->is_run[tool] || profilers[tool].turn < profilers[tracer].turn)
            continue;
        ARRAY_EACH (subject, recording->subjects) {
            stage_free_setup(&subject->setups[tool]);
            subject->setups[tool] = (struct setup){.times_calls = true};
        }
        if (!set_up(recording, tool))
            return false;
    }
    return true;
}

/* strace waits for every process, so it would not end with a program that leaves one running. */
static bool trace_if_waiting(struct recording *recording, int tool)
{
    bool waits = false;
    ARRAY_EACH (subject, recording->subjects) {
        const struct stage *stage = subject_latest_stage(subject->workloads.at);
        if (!stage || stage->outcome.left_running)
            return true;
        waits |= subject_waits(subject);
    }
    if (!waits)
        return true;
    if (!set_up(recording, tool) || (recording->is_run[tool] && !run_tool(recording, tool)))
        return false;
    return recording->is_run[tool] || do_without_trace(recording, tool);
}

static bool take_turn(struct recording *recording, int tool)
{
    if (is_held_back(recording, tool))
        return trace_if_waiting(recording, tool);
    return !recording->is_run[tool] || run_tool(recording, tool);
}

/* A count of samples must mean the same in every run. */
static bool level_rates(struct recording *recording)
{
    double lowest = INFINITY;
    ARRAY_EACH (subject, recording->subjects)
        ARRAY_EACH (workload, subject->workloads)
            ARRAY_EACH (stage, workload->stages)
                lowest = stage->rate > 0 ? MIN(lowest, stage->rate) : lowest;
    ARRAY_EACH (subject, recording->subjects)
        ARRAY_EACH (workload, subject->workloads)
            ARRAY_EACH (stage, workload->stages)
                if (stage->rate > lowest && !perf_thin(stage, lowest))
                    return diag_error(recording->diag, NULL, 0, "cannot write in TMPDIR: %s",
                                      strerror(errno));
    return true;
}

bool recording_run(struct recording *recording)
{
    bool has_tool = false;
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        has_tool |= recording->is_run[tool];
    ARRAY_EACH (subject, recording->subjects)
        if (has_tool && recording->plan->repeats && !warm_up(recording, subject))
            return false;
    for (unsigned turn = 1; turn <= PROFILER_COUNT; turn++)
        for (int tool = 0; tool < PROFILER_COUNT && !supervisor_stopped(); tool++)
            if (profilers[tool].turn == turn && !take_turn(recording, tool))
                return false;
    supervisor_settle();
    if (subject_count_stages(recording->subjects.at, NULL) || supervisor_cancelled())
        return !supervisor_cancelled() && level_rates(recording);
    return diag_error(recording->diag, NULL, 0, "%s",
                      supervisor_stopped()
                          ? "Ctrl-C came before anything was measured"
                          : "no profiler could record here; valgrind is the one that needs no "
                            "permission");
}

void recording_end(struct recording *recording)
{
    if (recording->folder)
        scratch_remove(recording->folder);
    ARRAY_EACH (subject, recording->subjects)
        subject_free(subject);
    free(recording->subjects.at);
    arena_free(&recording->arena);
    supervisor_end(&recording->supervisor);
}
