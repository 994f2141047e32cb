#include "annotate/record/stage.h"

#include "annotate/host/files.h"
#include "annotate/host/provenance.h"
#include "annotate/record/scratch.h"

#include <errno.h>

void stage_add_words(struct setup *setup, const char *const *words)
{
    for (; *words; words++)
        ARRAY_PUSH(setup->arguments, *words);
}

bool stage_has_flag(const struct setup *setup, const char *start)
{
    ARRAY_EACH (flag, setup->flags)
        if (span_starts(span_of(*flag), start))
            return true;
    return false;
}

const char *stage_set_up(struct setup *setup)
{
    const struct profiler *profiler = setup->profiler;
    struct arena *arena = setup->arena;
    if (setup->program->id && !profiler->wraps)
        return "it must start the program itself; only perf, perf-stat and strace take --pid";
    if (profiler->executable && !program_find(profiler->executable, arena))
        return arena_printf(arena, "%s is not on PATH; install it (Debian's package is %s)",
                            profiler->executable, profiler->package);
    if (!file_make_folders(setup->folder))
        return arena_printf(arena, "cannot make %s: %s", setup->folder, strerror(errno));
    const char *why = profiler->set_up ? profiler->set_up(setup) : NULL;
    if (why)
        return why;
    ARRAY_EACH (flag, setup->flags)
        SETUP_ADD(setup, *flag);
    if (setup->program->id)
        SETUP_ADD(setup, "-p", arena_printf(arena, "%d", setup->program->id));
    else if (profiler->executable)
        SETUP_ADD(setup, "--");
    if (profiler->executable)
        setup->version = provenance_first_line(
            (const char *const[]){profiler->executable, "--version", NULL}, arena);
    /* Under any tool, a program built with -pg would overwrite gmon.out in the current folder. */
    ARRAY_PUSH(setup->environment,
               arena_printf(arena, "GMON_OUT_PREFIX=%s/%s", setup->folder,
                            profiler->needs_pg ? profiler->file_name : "unwanted"));
    ARRAY_PUSH(setup->environment, "DEBUGINFOD_URLS=");
    ARRAY_PUSH(setup->environment, NULL);
    return NULL;
}

const char *stage_quote(struct span text, struct arena *arena)
{
    enum {
        MOST_BYTES = 500
    };
    AUTO(buffer) said = {0};
    struct span rest = span_from(text, text.size - MIN(text.size, MOST_BYTES));
    if (rest.size < text.size && span_contains(span_head(rest, rest.size - 1), "\n"))
        span_take_field(&rest, '\n');
    for (struct span line; span_take_line(&rest, &line);)
        if (span_trim(line).size)
            buffer_printf(&said, "%s%.*s", said.size ? " " : "", SPAN_ARG(span_trim(line)));
    return arena_copy(arena, buffer_span(&said));
}

enum {
    SIGNALLED = 128
};

/* Of the signal that an exit status stands for, or NULL. */
static const char *signal_name(int status)
{
    return status > SIGNALLED && status < SIGNALLED + SIGRTMIN ? strsignal(status - SIGNALLED)
                                                               : NULL;
}

void stage_doubt(struct stage *stage, enum doubt_kind kind, const char *format, ...)
{
    if (doubts_find(&stage->doubts, kind))
        return;
    va_list arguments;
    va_start(arguments, format);
    doubts_add(&stage->doubts,
               (struct doubt){kind, .text = arena_vprintf(stage->setup->arena, format, arguments)});
    va_end(arguments);
}

struct profile *stage_profile(const struct stage *stage, const struct study *study)
{
    return study_profile_of_run(study, stage->key, producer_named(stage->setup->profiler->name));
}

void stage_list_files(struct stage *stage)
{
    const struct setup *setup = stage->setup;
    AUTO_FREE struct string_list all = {0};
    scratch_list(setup->folder, setup->profiler->file_name, &all, setup->arena);
    ARRAY_EACH (path, all) {
        struct stat status;
        if (stat(*path, &status) == 0 && status.st_size)
            ARRAY_PUSH(stage->files, *path);
    }
}

/* The timer of a program built with -pg disturbs other profilers, and can kill it in Valgrind. */
static bool run_command(struct stage *stage, struct supervisor *supervisor)
{
    const struct setup *setup = stage->setup;
    const struct profiler *profiler = setup->profiler;
    AUTO_FREE struct string_list words = {0};
    ARRAY_EACH (word, setup->arguments)
        ARRAY_PUSH(words, *word);
    for (const char *const *word = stage->command; !setup->program->id && *word; word++)
        ARRAY_PUSH(words, *word);
    ARRAY_PUSH(words, NULL);
    bool is_shown = !stage->earlier && !setup->program->id;
    struct supervised command = {
        .line = {.arguments = words.at,
                 .environment = setup->environment.at,
                 .inherits_input = true,
                 .folder = setup->program->folder,
                 .output = is_shown && !stage->hides_output ? STREAM_INHERIT : STREAM_DISCARD,
                 .errors = is_shown && !profiler->hides_signals ? STREAM_INHERIT : STREAM_CAPTURE},
        .echoes_errors = is_shown && profiler->hides_signals,
        .wraps = profiler->wraps,
        .attached = setup->program->id,
        .seconds = stage->seconds,
        .watch = profiler->watch,
        .context = stage,
    };
    sigset_t blocked, before;
    sigemptyset(&blocked);
    if (setup->program->writes_gmon && !profiler->needs_pg)
        sigaddset(&blocked, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = supervisor_run(supervisor, &command, &stage->outcome, &stage->said);
    if (!started)
        stage->failure =
            arena_printf(setup->arena, "cannot run %s: %s", words.at[0], strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* perf stat says "./prog: Aborted" among the program's errors. And if the program ends at once, it
 * may not wait for it at all, which leaves that to us. */
static int hidden_status(const struct stage *stage)
{
    AUTO(arena) arena = {0};
    for (int number = 1; number < SIGRTMIN; number++)
        if (span_contains(buffer_span(&stage->said),
                          arena_printf(&arena, "%s: %s\n", stage->command[0], strsignal(number))))
            return SIGNALLED + number;
    return stage->outcome.orphan_status;
}

static void doubt_exit_status(struct stage *stage)
{
    if (!stage->outcome.status && stage->setup->profiler->hides_signals)
        stage->outcome.status = hidden_status(stage);
    int status = stage->outcome.status;
    const char *signal = signal_name(status);
    if (signal)
        stage_doubt(stage, DOUBT_PARTIAL, "a signal ended the program");
    if (status)
        stage_doubt(stage, DOUBT_FAILED, "the program ended with exit status %d%s", status,
                    signal ? arena_printf(stage->setup->arena, " (%s)", signal) : "");
}

static void doubt_orphans(struct stage *stage)
{
    static const double least_seconds = 0.005, least_share = 0.01;
    const struct outcome *outcome = &stage->outcome;
    if (outcome->orphan_signal)
        stage_doubt(stage, DOUBT_FAILED, "a signal (%s) ended a process that the program started",
                    strsignal(outcome->orphan_signal));
    if (stage->setup->profiler->wraps && !stage->setup->profiler->traces &&
        outcome->late_cpu_seconds > MAX(least_seconds, least_share * outcome->cpu_seconds))
        stage_doubt(stage, DOUBT_UNSEEN_WORK,
                    "a process outlived the program, and its later work was not seen; have the "
                    "program wait for it");
}

/* What shows how the run ended, whatever the tool. */
static void doubt_ending(struct stage *stage)
{
    const struct outcome *outcome = &stage->outcome;
    pid_t attached = stage->setup->program->id;
    if (attached)
        stage_doubt(stage, DOUBT_STOPPED, "only %.1f s of a running process were recorded",
                    MAX(outcome->seconds, 0));
    else if (outcome->stopped)
        stage_doubt(stage, DOUBT_STOPPED, "%s ended the recording after %.1f s",
                    supervisor_stopped() ? "Ctrl-C" : "--duration", MAX(outcome->seconds, 0));
    else if (outcome->left_running)
        stage_doubt(stage, DOUBT_UNSEEN_WORK,
                    "a process outlived the program, and was left running, so its work was not "
                    "seen; have the program wait for it");
}

static void note_damage(struct stage *stage, const char *cause)
{
    stage->is_damaged = true;
    stage->failure = arena_printf(stage->setup->arena,
                                  "%s; make room in TMPDIR, or set it to another folder", cause);
}

void stage_run(struct stage *stage, struct supervisor *supervisor)
{
    const struct setup *setup = stage->setup;
    if (!run_command(stage, supervisor))
        return;
    doubt_ending(stage);
    /* Not every tool notices that a write fails. Collecting may free room, so this comes first. */
    const char *damage = scratch_has_room(setup->folder) ? NULL : strerror(errno);
    const char *fault = NULL;
    if (setup->profiler->collect)
        fault = setup->profiler->collect(stage);
    else
        stage_list_files(stage);
    if (!doubts_find(&stage->doubts, DOUBT_STOPPED) && !stage->tool_fault) {
        doubt_exit_status(stage);
        doubt_orphans(stage);
    }
    if (damage || fault)
        note_damage(stage, damage ? damage : fault);
    else if (!stage->files.count && !stage->failure)
        stage->failure = arena_printf(setup->arena, "it wrote no profile (exit status %d)%s%s",
                                      stage->outcome.status, stage->said.size ? ", and says: " : "",
                                      stage_quote(buffer_span(&stage->said), setup->arena));
    buffer_free(&stage->said);
}

/* Process ids give way to numbers from 1, so that names are the same in every recording. */
void stage_keep_files(struct stage *stage)
{
    const struct setup *setup = stage->setup;
    const char *folder = mkdtemp(arena_printf(setup->arena, "%s-XXXXXX", setup->folder));
    for (uint32_t i = 0; i < stage->files.count && !stage->is_damaged; i++) {
        const char *path =
            arena_printf(setup->arena, "%s/%s", folder ? folder : "", setup->profiler->file_name);
        if (stage->files.count > 1)
            path = arena_printf(setup->arena, "%s-%u", path, i + 1);
        if (!folder || rename(stage->files.at[i], path) != 0)
            note_damage(stage, strerror(errno));
        stage->files.at[i] = path;
    }
}

void stage_free_setup(struct setup *setup)
{
    free(setup->arguments.at);
    free(setup->environment.at);
}

void stage_free(struct stage *stage)
{
    free(stage->files.at);
    free(stage->doubts.at);
}
