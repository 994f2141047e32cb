#include "annotate/record/strace.h"

#include "parsers/model/waits.h"

/* Those that may block, and those that show when threads start. With "?", a call that this machine
 * or this strace lacks is no error. */
static const char *calls_to_trace(struct arena *arena)
{
    AUTO(buffer) flag = {0};
    buffer_add_string(&flag, "--trace=execve,?clone,?clone3,?fork,?fcntl");
    for (enum wait_kind kind = 0; kind < WAIT_NONE; kind++) {
        for (struct span rest = span_of(wait_calls_of(kind)); rest.size;) {
            struct span name = span_take_word(&rest);
            buffer_printf(&flag, ",?%.*s", SPAN_ARG(name));
        }
    }
    return arena_copy(arena, buffer_span(&flag));
}

static const char *try_it(const struct setup *setup)
{
    static const char *const environment[] = {"LC_ALL=C", NULL};
    static const char *const words[] = {"strace", "-k",      "--trace=none", "-o", "/dev/null",
                                        "--",     "/bin/sh", "-c",           ":",  NULL};
    struct command_line command = {.arguments = words,
                                   .environment = environment,
                                   .output = STREAM_DISCARD,
                                   .errors = STREAM_CAPTURE};
    AUTO(buffer) said = {0};
    if (!process_run(&command, NULL, &said))
        return NULL;
    if (span_contains(buffer_span(&said), "not permitted"))
        return "the system refuses ptrace, as a container or kernel.yama.ptrace_scope may";
    return arena_printf(setup->arena, "it does not work here, and says: %s",
                        stage_quote(buffer_span(&said), setup->arena));
}

/* What the program reads and writes stays out of the file. */
const char *strace_set_up(struct setup *setup)
{
    SETUP_ADD(setup, "strace", "-f", "-k", "-T", "-ttt", "-s", "0", "--verbose=none",
              "--signal=none", calls_to_trace(setup->arena), "-o",
              arena_printf(setup->arena, "%s/%s", setup->folder, setup->profiler->file_name));
    if (!setup->program->id)
        SETUP_ADD(setup, "--seccomp-bpf");
    return try_it(setup);
}

/* A program may notice that it is traced, as LeakSanitizer does. */
const char *strace_collect(struct stage *stage)
{
    const struct outcome *outcome = &stage->outcome;
    stage_list_files(stage);
    if (!stage->is_unasked || supervisor_stopped())
        return NULL;
    if (outcome->stopped)
        stage->failure = "the program takes over ten times as long when it is traced; "
                         "'--with strace' waits for it";
    else if (stage->earlier && !stage->earlier->outcome.status && outcome->status)
        stage->failure =
            arena_printf(stage->setup->arena,
                         "the program ends with exit status %d when it is traced", outcome->status);
    return NULL;
}
