#include "annotate/record/profilers.h"

#include "annotate/host/files.h"
#include "annotate/host/process.h"
#include "annotate/host/provenance.h"

/* Enough samples for a run of a tenth of a second, and out of step with any round timer. */
#define PERF_FREQUENCY "9973"
#define PARANOID_SETTING "/proc/sys/kernel/perf_event_paranoid"

#define ADD(run, ...) add_words(&(run)->arguments, (const char *const[]){__VA_ARGS__, NULL})

static void add_words(struct string_list *list, const char *const *words)
{
    for (; *words; words++)
        ARRAY_PUSH(*list, *words);
}

static const char *output_path(const struct profiler_run *run)
{
    return arena_printf(run->arena, "%s/%s", run->folder, profiler_file_name(run->tool));
}

const char *profiler_said(struct span text, struct arena *arena)
{
    enum {
        MOST_BYTES = 500
    };
    struct buffer said = {0};
    struct span rest = span_from(text, text.size - MIN(text.size, MOST_BYTES));
    if (rest.size < text.size && span_contains(span_head(rest, rest.size - 1), "\n"))
        span_take_field(&rest, '\n');
    for (struct span line; span_take_line(&rest, &line);)
        if (span_trim(line).size)
            buffer_printf(&said, "%s%.*s", said.size ? " " : "", SPAN_ARG(span_trim(line)));
    const char *result = arena_copy(arena, buffer_span(&said));
    buffer_free(&said);
    return result;
}

/* Valgrind reads % in a file's name as the start of a pattern, and %p as the process id. */
static const char *valgrind_file_flag(const struct profiler_run *run, const char *flag,
                                      const char *name)
{
    struct buffer text = {0};
    buffer_printf(&text, "--%s-file=", flag);
    for (const char *c = run->folder; *c; c++)
        buffer_repeat(&text, *c, *c == '%' ? 2 : 1);
    buffer_printf(&text, "/%s.%%p", name);
    const char *result = arena_copy(run->arena, buffer_span(&text));
    buffer_free(&text);
    return result;
}

static void start_valgrind(struct profiler_run *run)
{
    const char *name = profiler_name(run->tool);
    ADD(run, "valgrind", arena_printf(run->arena, "--tool=%s", name), "--quiet", "--vgdb=no",
        "--trace-children=yes", valgrind_file_flag(run, "log", PROFILER_LOG_NAME),
        valgrind_file_flag(run, arena_printf(run->arena, "%s-out", name),
                           profiler_file_name(run->tool)));
}

static const char *start_callgrind(struct profiler_run *run)
{
    start_valgrind(run);
    /* A child starts with its parent's counts, unless a dump has just cleared them. */
    ADD(run, "--dump-instr=yes", "--collect-jumps=yes", "--dump-before=fork");
    return NULL;
}

static const char *start_cachegrind(struct profiler_run *run)
{
    start_valgrind(run);
    ADD(run, "--cache-sim=yes", "--branch-sim=yes");
    return NULL;
}

static const char *start_gprof(struct profiler_run *run)
{
    if (run->program->is_elf && !run->program->writes_gmon)
        return arena_printf(run->arena, "%s was not built for it; compile and link with -pg",
                            run->command[0]);
    return run->flags.count ? "it takes no flags, as the program itself writes its profile" : NULL;
}

static const char *explain_perf(struct profiler_run *run, struct span said)
{
    if (!span_contains(said, "perf_event_paranoid") && !span_contains(said, "ermission") &&
        !span_contains(said, "not permitted"))
        return arena_printf(run->arena, "it does not work here, and says: %s",
                            profiler_said(said, run->arena));
    struct buffer setting = {0};
    file_read(PARANOID_SETTING, 0, &setting);
    const char *why = arena_printf(
        run->arena,
        "the kernel refuses it (kernel.perf_event_paranoid is %s). An administrator can allow it "
        "with 'sysctl kernel.perf_event_paranoid=2'; a container must also allow perf_event_open. "
        "callgrind and cachegrind need no permission",
        setting.size ? profiler_said(buffer_span(&setting), run->arena) : "unknown");
    buffer_free(&setting);
    return why;
}

/* Tries perf on a command that does nothing. Returns why it failed, or NULL. */
static const char *try_perf(struct profiler_run *run, const char *const *arguments)
{
    static const char *const environment[] = {"LC_ALL=C", NULL};
    struct command_line command = {.arguments = arguments,
                                   .environment = environment,
                                   .output = STREAM_DISCARD,
                                   .errors = STREAM_CAPTURE};
    struct buffer said = {0};
    const char *why =
        process_run(&command, NULL, &said) ? explain_perf(run, buffer_span(&said)) : NULL;
    buffer_free(&said);
    return why;
}

static bool has_flag(const struct profiler_run *run, const char *letter, const char *word)
{
    ARRAY_EACH (flag, run->flags)
        if (span_starts(span_of(*flag), letter) || span_starts(span_of(*flag), word))
            return true;
    return false;
}

/* Keeps out of ~/.debug; and without the watch for BPF programs, perf ends a second sooner. */
#define PERF_RECORD "perf", "record", "--no-buildid-cache", "--no-bpf-event"

static const char *start_perf(struct profiler_run *run)
{
    static const char *const events[] = {"cycles", "cpu-clock", "cpu-clock:u"};
    const char *trial = arena_printf(run->arena, "%s/trial", run->folder);
    const char *why = NULL, *event = NULL;
    for (size_t i = 0; i < COUNT_OF(events) && (!event || why); i++) {
        event = events[i];
        why = try_perf(run, (const char *const[]){PERF_RECORD, "-e", event, "-o", trial, "--",
                                                  "/bin/sh", "-c", ":", NULL});
    }
    ADD(run, PERF_RECORD, "-o", output_path(run));
    if (!has_flag(run, "-e", "--event"))
        ADD(run, "-e", event);
    if (!has_flag(run, "-F", "--freq") && !has_flag(run, "-c", "--count"))
        ADD(run, "-F", PERF_FREQUENCY);
    if (!has_flag(run, "-g", "--call-graph"))
        ADD(run, "-g");
    /* Being quiet also hides why a flag is refused. */
    if (!run->flags.count)
        ADD(run, "--quiet");
    return why;
}

static const char *start_perf_stat(struct profiler_run *run)
{
    ADD(run, "perf", "stat", "-o", output_path(run));
    ARRAY_PUSH(run->environment, "LC_ALL=C");
    return try_perf(run, (const char *const[]){"perf", "stat", "--", "/bin/sh", "-c", ":", NULL});
}

static const struct profiler {
    const char *name;
    const char *executable, *package; /* Or NULL if none is needed. */
    const char *file_name;
    const char *(*start)(struct profiler_run *run); /* Adds the words before the user's flags. */
} profilers[PROFILER_COUNT] = {
    [PROFILER_CALLGRIND] = {"callgrind", "valgrind", "valgrind", "callgrind.out", start_callgrind},
    [PROFILER_CACHEGRIND] = {"cachegrind", "valgrind", "valgrind", "cachegrind.out",
                             start_cachegrind},
    [PROFILER_GPROF] = {"gprof", NULL, NULL, "gmon.out", start_gprof},
    [PROFILER_PERF] = {"perf", "perf", "linux-perf", "perf.data", start_perf},
    [PROFILER_PERF_STAT] = {"perf-stat", "perf", "linux-perf", "perf-stat.txt", start_perf_stat},
};

const char *profiler_name(enum profiler_id tool)
{
    return profilers[tool].name;
}

const char *profiler_file_name(enum profiler_id tool)
{
    return profilers[tool].file_name;
}

const char *profiler_prepare(struct profiler_run *run)
{
    const struct profiler *profiler = &profilers[run->tool];
    if (profiler->executable && !program_find(profiler->executable, run->arena))
        return arena_printf(run->arena, "%s is not on PATH; install it (Debian's package is %s)",
                            profiler->executable, profiler->package);
    const char *why = profiler->start(run);
    if (why)
        return why;
    ARRAY_EACH (flag, run->flags)
        ADD(run, *flag);
    if (profiler->executable) {
        ADD(run, "--");
        run->version = provenance_first_line(
            (const char *const[]){profiler->executable, "--version", NULL}, run->arena);
    }
    add_words(&run->arguments, run->command);
    ARRAY_PUSH(run->arguments, NULL);
    /* Under any tool, a program built with -pg would overwrite gmon.out in the current folder. */
    ARRAY_PUSH(run->environment,
               arena_printf(run->arena, "GMON_OUT_PREFIX=%s/%s", run->folder,
                            run->tool == PROFILER_GPROF ? profiler->file_name : "unwanted"));
    ARRAY_PUSH(run->environment, "DEBUGINFOD_URLS=");
    ARRAY_PUSH(run->environment, NULL);
    return NULL;
}
