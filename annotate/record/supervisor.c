#include "annotate/record/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 64 * 1024,
    POLL_MS = 50,
};

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* A signal handler has no other way to reach these. */
static volatile sig_atomic_t held_signal, running_child;

static void hold_signal(int number)
{
    int error = errno;
    held_signal = number;
    if (running_child)
        kill(running_child, number);
    errno = error;
}

void supervisor_begin(struct supervisor *supervisor, bool several_runs)
{
    *supervisor = (struct supervisor){.input = -1, .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR)};
    struct stat status;
    if (several_runs && fstat(STDIN_FILENO, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        supervisor->input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    struct sigaction action = {.sa_handler = hold_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &supervisor->earlier_actions[i]);
        if (supervisor->earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &action, NULL);
    }
}

static bool is_running(pid_t child)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)child, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && !state.si_pid;
}

static void read_more(struct supervisor *supervisor)
{
    ssize_t size =
        read(supervisor->input, buffer_reserve(&supervisor->replay, BLOCK_BYTES), BLOCK_BYTES);
    if (size > 0)
        supervisor->replay.size += (size_t)size;
    else if (size == 0 || (errno != EINTR && errno != EAGAIN))
        supervisor->input_ended = true;
}

/* Reads no further ahead than the child does: the pipe may be endless, or never be closed. */
static void feed(struct supervisor *supervisor, int sink, pid_t child)
{
    fcntl(sink, F_SETFL, O_NONBLOCK);
    for (size_t sent = 0; is_running(child);) {
        struct span unsent = span_from(buffer_span(&supervisor->replay), sent);
        if (!unsent.size && supervisor->input_ended)
            return;
        struct pollfd wanted = {.fd = unsent.size ? sink : supervisor->input,
                                .events = unsent.size ? POLLOUT : POLLIN};
        if (poll(&wanted, 1, POLL_MS) <= 0)
            continue;
        if (unsent.size) {
            ssize_t size = write(sink, unsent.at, unsent.size);
            sent += (size_t)MAX(size, 0);
        } else {
            read_more(supervisor);
        }
    }
}

/* Makes standard input ready for a run. `sink` is where to feed it, or -1. */
static bool prepare_input(struct supervisor *supervisor, int *sink)
{
    int ends[2];
    *sink = -1;
    if (supervisor->input_start >= 0)
        lseek(STDIN_FILENO, supervisor->input_start, SEEK_SET);
    if (supervisor->input < 0)
        return true;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    /* As we keep this end too, feeding a child that has closed its own raises no SIGPIPE. */
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    *sink = ends[1];
    return true;
}

int supervisor_run(struct supervisor *supervisor, const struct command_line *line,
                   struct buffer *errors)
{
    struct process process;
    int sink;
    bool started = prepare_input(supervisor, &sink) && process_start(line, &process);
    int error = errno;
    if (started) {
        running_child = process.id;
        if (held_signal)
            kill(process.id, held_signal);
    }
    if (started && sink >= 0)
        feed(supervisor, sink, process.id);
    if (sink >= 0)
        close(sink);
    errno = error;
    if (!started)
        return -1;
    /* Its id stays its own until it is reaped, so no signal can go to another process. */
    siginfo_t state;
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)process.id, &state, WEXITED | WNOWAIT));
    running_child = 0;
    return process_wait(&process, NULL, errors);
}

bool supervisor_interrupted(void)
{
    return held_signal;
}

void supervisor_end(struct supervisor *supervisor)
{
    if (supervisor->input >= 0) {
        dup2(supervisor->input, STDIN_FILENO);
        close(supervisor->input);
    }
    buffer_free(&supervisor->replay);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &supervisor->earlier_actions[i], NULL);
    if (held_signal)
        raise(held_signal);
}
