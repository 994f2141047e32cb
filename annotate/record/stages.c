#include "annotate/record/stages.h"

#include "annotate/host/files.h"
#include "annotate/record/scratch.h"
#include "parsers/base/path.h"
#include "parsers/model/builder.h"

#include <errno.h>
#include <unistd.h>

enum {
    SIGNALLED = 128, /* Plus the signal's number. */
};

/* Only the first run's output is shown, so the least disturbed go first. */
static const enum profiler_id running_order[PROFILER_COUNT] = {
    PROFILER_PERF_STAT, PROFILER_PERF, PROFILER_GPROF, PROFILER_CALLGRIND, PROFILER_CACHEGRIND,
};

static unsigned count_set(const bool tools[PROFILER_COUNT])
{
    unsigned count = 0;
    for (int tool = 0; tool < PROFILER_COUNT; tool++)
        count += tools[tool];
    return count;
}

/* A tool that nobody asked for is left out; otherwise this is an error, and false. */
static bool give_up(struct recording *recording, enum profiler_id tool, const char *why)
{
    const struct recording_plan *plan = recording->plan;
    recording->chosen[tool] = false;
    if (supervisor_interrupted())
        return false;
    if (plan->wanted[tool] || plan->flags[tool].count)
        return diag_error(recording->diag, NULL, 0, "cannot record with %s: %s",
                          profiler_name(tool), why);
    diag_note(recording->diag, NULL, 0, "leaving out %s: %s", profiler_name(tool), why);
    return true;
}

static bool choose_tools(struct recording *recording)
{
    const struct recording_plan *plan = recording->plan;
    bool by_default = !count_set(plan->wanted), ok = true;
    for (enum profiler_id tool = 0; tool < PROFILER_COUNT; tool++) {
        bool suits = tool != PROFILER_GPROF || recording->program.writes_gmon;
        if (!plan->wanted[tool] && !(by_default && suits)) {
            if (plan->flags[tool].count)
                ok = diag_error(recording->diag, NULL, 0,
                                "there are flags for %s, which is not run; add it to --with",
                                profiler_name(tool));
            continue;
        }
        recording->runs[tool] = (struct profiler_run){
            .tool = tool,
            .program = &recording->program,
            .command = plan->command,
            .flags = plan->flags[tool],
            .folder = recording->folder,
            .arena = &recording->arena,
        };
        recording->chosen[tool] = true;
        const char *why = profiler_prepare(&recording->runs[tool]);
        if (why && !give_up(recording, tool, why))
            ok = false;
    }
    return ok;
}

/* Valgrind creates a file at once, and leaves it empty in a process that is killed or replaced. */
static void list_output(struct recording *recording, enum profiler_id tool,
                        struct string_list *paths)
{
    struct string_list all = {0};
    scratch_list(recording->folder, profiler_file_name(tool), &all, &recording->arena);
    ARRAY_EACH (path, all) {
        struct stat status;
        if (stat(*path, &status) == 0 && status.st_size)
            ARRAY_PUSH(*paths, *path);
    }
    free(all.at);
}

static const char *explain_no_output(struct recording *recording, enum profiler_id tool,
                                     struct buffer *said)
{
    int status = recording->statuses[tool];
    if (tool == PROFILER_GPROF)
        return arena_printf(
            &recording->arena,
            "the program wrote no gmon.out (exit status %d); it must be compiled and "
            "linked with -pg, and end by returning from main or calling exit",
            status);
    struct string_list logs = {0};
    scratch_list(recording->folder, PROFILER_LOG_NAME, &logs, &recording->arena);
    if (logs.count)
        file_read(logs.at[0], 0, said);
    free(logs.at);
    return arena_printf(&recording->arena, "it wrote no profile (exit status %d)%s%s", status,
                        said->size ? ", and says: " : "",
                        profiler_said(buffer_span(said), &recording->arena));
}

/* The timer of a program built with -pg disturbs other profilers, and can kill it in Valgrind. */
static int run_command(struct recording *recording, const struct profiler_run *run,
                       struct buffer *said)
{
    struct command_line line = {
        .arguments = run->arguments.at,
        .environment = run->environment.at,
        .inherits_input = true,
        .output = recording->first ? STREAM_DISCARD : STREAM_INHERIT,
        .errors = recording->first ? STREAM_CAPTURE : STREAM_INHERIT,
    };
    sigset_t blocked, before;
    sigemptyset(&blocked);
    if (recording->program.writes_gmon && run->tool != PROFILER_GPROF)
        sigaddset(&blocked, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int status = supervisor_run(&recording->supervisor, &line, said);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

static bool run_tool(struct recording *recording, enum profiler_id tool)
{
    const struct profiler_run *run = &recording->runs[tool];
    struct buffer said = {0};
    struct string_list paths = {0};
    const char *why = NULL;
    if (isatty(STDERR_FILENO))
        diag_note(recording->diag, NULL, 0, "recording with %s", profiler_name(tool));
    recording->statuses[tool] = run_command(recording, run, &said);
    if (recording->statuses[tool] < 0)
        why = arena_printf(&recording->arena, "cannot run %s: %s", run->arguments.at[0],
                           strerror(errno));
    list_output(recording, tool, &paths);
    if (!why && !paths.count)
        why = explain_no_output(recording, tool, &said);
    if (!why && !recording->first)
        recording->first = run;
    scratch_remove_files(recording->folder, PROFILER_LOG_NAME);
    free(paths.at);
    buffer_free(&said);
    return why ? give_up(recording, tool, why) : !supervisor_interrupted();
}

/* Whether two of cachegrind's files name one command, as those of a parent and its fork do.
 * cmd: ./grid 512 */
static bool commands_repeat(const struct string_list *paths)
{
    struct strings commands = {0};
    struct buffer start = {0};
    ARRAY_EACH (path, *paths) {
        start.size = 0;
        file_read(*path, 0, &start);
        struct span text = buffer_span(&start);
        text = span_from(text, span_find(text, "cmd:"));
        strings_id(&commands, span_take_field(&text, '\n'));
    }
    bool repeat = commands.texts.count < paths->count;
    strings_free(&commands);
    buffer_free(&start);
    return repeat;
}

/* Process ids give way to numbers from 1, so that names are the same in every recording. */
static void collect_files(struct recording *recording, enum profiler_id tool)
{
    struct string_list paths = {0};
    list_output(recording, tool, &paths);
    if ((tool == PROFILER_GPROF && paths.count > 1) ||
        (tool == PROFILER_CACHEGRIND && commands_repeat(&paths)))
        diag_warning(
            recording->diag, NULL, 0,
            "%s's %u processes are added up, but a forked one starts with its parent's "
            "counts, so what ran before a fork counts again; callgrind and perf count it once",
            profiler_name(tool), paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path =
            arena_printf(&recording->arena, "%s/%s", recording->folder, profiler_file_name(tool));
        if (paths.count > 1)
            path = arena_printf(&recording->arena, "%s-%u", path, i + 1);
        ARRAY_PUSH(recording->files, rename(paths.at[i], path) == 0 ? path : paths.at[i]);
    }
    free(paths.at);
}

static const char *signal_text(int status)
{
    return status > SIGNALLED && status < SIGNALLED + SIGRTMIN ? strsignal(status - SIGNALLED)
                                                               : NULL;
}

/* perf stat exits with 0 when a signal ends the program, so any failure counts. */
static int exit_status(const struct recording *recording)
{
    for (int i = 0; i < PROFILER_COUNT; i++)
        if (recording->chosen[running_order[i]] && recording->statuses[running_order[i]])
            return recording->statuses[running_order[i]];
    return 0;
}

static void report_failed_runs(struct recording *recording)
{
    bool reported[PROFILER_COUNT] = {false};
    for (int first = 0; first < PROFILER_COUNT; first++) {
        int status = recording->statuses[first];
        if (!recording->chosen[first] || !status || reported[first])
            continue;
        struct buffer tools = {0};
        for (enum profiler_id tool = 0; tool < PROFILER_COUNT; tool++) {
            if (recording->chosen[tool] && recording->statuses[tool] == status) {
                buffer_printf(&tools, "%s%s", tools.size ? ", " : "", profiler_name(tool));
                reported[tool] = true;
            }
        }
        const char *signal = signal_text(status);
        diag_warning(recording->diag, recording->plan->command[0], 0,
                     "it ended with exit status %d%s under %s; the profile is of that failed run",
                     status, signal ? arena_printf(&recording->arena, " (%s)", signal) : "",
                     buffer_string(&tools));
        buffer_free(&tools);
    }
}

bool record_stages(struct recording *recording, const struct recording_plan *plan,
                   struct diag *diag)
{
    *recording = (struct recording){.plan = plan, .diag = diag};
    supervisor_begin(&recording->supervisor, count_set(plan->wanted) != 1);
    if (!program_inspect(plan->command[0], &recording->program, &recording->arena, diag))
        return false;
    recording->folder = scratch_create(&recording->arena, diag);
    if (!recording->folder || !choose_tools(recording))
        return false;
    if (recording->program.is_elf && !recording->program.has_debug_information)
        diag_warning(diag, plan->command[0], 0,
                     "it has no debug information, so its cost will have no lines; compile with -g "
                     "and do not strip it");
    for (int i = 0; i < PROFILER_COUNT; i++)
        if (recording->chosen[running_order[i]] && !run_tool(recording, running_order[i]))
            return false;
    if (!recording->first)
        return diag_error(
            diag, NULL, 0,
            "no profiler could record here; valgrind is the one that needs no permission");
    for (enum profiler_id tool = 0; tool < PROFILER_COUNT; tool++)
        if (recording->chosen[tool])
            collect_files(recording, tool);
    report_failed_runs(recording);
    return true;
}

/* As one would type it into a shell. */
static const char *quoted_command(const char *const *words, struct arena *arena)
{
    struct buffer text = {0};
    for (; *words; words++) {
        bool plain = **words;
        for (const char *c = *words; *c; c++)
            plain = plain && (is_letter(*c) || is_digit(*c) || strchr("_-+=/.,:@%", *c));
        buffer_printf(&text, "%s%s", text.size ? " " : "", plain ? "" : "'");
        for (const char *c = *words; *c; c++)
            buffer_add(&text, *c == '\'' ? SPAN("'\\''") : (struct span){c, 1});
        buffer_add_string(&text, plain ? "" : "'");
    }
    const char *result = arena_copy(arena, buffer_span(&text));
    buffer_free(&text);
    return result;
}

void record_describe(const struct recording *recording, struct study *study)
{
    struct provenance *provenance = &study->provenance;
    provenance->command = quoted_command(recording->plan->command, &study->arena);
    provenance->has_exit_status = true;
    provenance->exit_status = exit_status(recording);
    for (enum profiler_id tool = 0; tool < PROFILER_COUNT; tool++) {
        struct profile *profile = study_profile(study, producer_named(profiler_name(tool)));
        if (!profile)
            continue;
        study_note_version(study, profile->producer, recording->runs[tool].version);
        if (signal_text(provenance->exit_status))
            build_partial(profile, "a signal ended the program");
    }
}

void record_end(struct recording *recording)
{
    if (recording->folder)
        scratch_remove(recording->folder);
    for (int tool = 0; tool < PROFILER_COUNT; tool++) {
        free(recording->runs[tool].arguments.at);
        free(recording->runs[tool].environment.at);
    }
    free(recording->files.at);
    arena_free(&recording->arena);
    supervisor_end(&recording->supervisor);
}
