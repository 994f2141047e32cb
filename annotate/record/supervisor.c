#include "annotate/record/supervisor.h"

#include "annotate/host/files.h"
#include "annotate/host/process_tree.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MS = 10,
    ORPHAN_SECONDS = 2, /* How long those that outlive the program are waited for. */
    TERM_SECONDS = 3,   /* How long after being asked to stop a process gets SIGTERM, */
    KILL_SECONDS = 15,  /* and SIGKILL. */
};

static const int held_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};

/* A signal handler has no other way to reach these. */
static volatile sig_atomic_t interrupted, by_terminal, settled, cancelling_signal;

/* SIGCHLD is caught only so that it ends a wait. */
static void hold_signal(int number, siginfo_t *information, void *context)
{
    (void)context;
    if (number == SIGINT && !settled) {
        by_terminal = information->si_code == SI_KERNEL;
        interrupted = true;
    } else if (number != SIGCHLD) {
        cancelling_signal = number;
    }
}

void supervisor_begin(struct supervisor *supervisor, bool several_runs)
{
    replay_begin(&supervisor->replay, several_runs);
    interrupted = settled = false;
    struct sigaction action = {.sa_sigaction = hold_signal, .sa_flags = SA_RESTART | SA_SIGINFO};
    for (size_t i = 0; i < COUNT_OF(held_signals); i++) {
        sigaction(held_signals[i], NULL, &supervisor->earlier_actions[i]);
        if (supervisor->earlier_actions[i].sa_handler != SIG_IGN || held_signals[i] == SIGCHLD)
            sigaction(held_signals[i], &action, NULL);
    }
    /* A process whose parent ends becomes our child, and so stays in sight. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double cpu_of_reaped(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct job {
    const struct supervised *command;
    struct outcome *outcome;
    struct buffer *errors;
    struct process process;
    struct process_tree others; /* Our descendants from before, which are left alone. */
    double began_at, watched_at, stopped_at, ended_at; /* Each is 0 until then. */
    int last_signal;
    off_t echoed; /* Bytes of its errors. */
};

static void echo_errors(struct job *job)
{
    char block[16 * 1024];
    for (ssize_t size; job->command->echoes_errors && job->ended_at <= 0 &&
                       (size = pread(job->process.errors, block, sizeof block, job->echoed)) > 0;
         job->echoed += size)
        file_write_all(STDERR_FILENO, (struct span){block, (size_t)size});
}

/* A process of this job that still runs, and is a child of `parent` unless that is 0; or 0. */
static pid_t find_running(const struct job *job, pid_t parent)
{
    AUTO_FREE struct process_tree tree = process_tree_read(&job->others);
    pid_t found = 0;
    ARRAY_EACH (process, tree)
        if (!found && !process->ended && (!parent || process->parent == parent))
            found = process->id;
    return found;
}

static void signal_all(struct job *job, int number, bool spares_wrapper)
{
    struct process_tree tree = process_tree_read(&job->others);
    ARRAY_EACH (process, tree)
        if (!spares_wrapper || !job->command->wraps || process->id != job->process.id)
            kill(process->id, number);
    free(tree.at);
    job->last_signal = number;
}

static void reap_orphan(struct job *job, pid_t id)
{
    int status = 0;
    double cpu = cpu_of_reaped();
    waitpid(id, &status, 0);
    if (process_tree_has(&job->others, id))
        return;
    if (job->command->wraps && WIFEXITED(status) && WEXITSTATUS(status))
        job->outcome->orphan_status = WEXITSTATUS(status);
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
        job->outcome->orphan_signal = WTERMSIG(status);
    if (job->ended_at > 0 || (job->command->wraps && !find_running(job, job->process.id)))
        job->outcome->late_cpu_seconds += cpu_of_reaped() - cpu;
}

static void reap(struct job *job)
{
    /* Only the system call itself tells of a process's use without reaping it. */
    struct rusage usage = {0};
    for (siginfo_t state = {0};
         syscall(SYS_waitid, P_ALL, 0, &state, WEXITED | WNOHANG | WNOWAIT, &usage) == 0 &&
         state.si_pid;
         state.si_pid = 0) {
        if (!process_tree_has(&job->others, state.si_pid))
            job->outcome->largest_bytes =
                MAX(job->outcome->largest_bytes, (uint64_t)usage.ru_maxrss << 10);
        if (job->ended_at > 0 || state.si_pid != job->process.id) {
            reap_orphan(job, state.si_pid);
            continue;
        }
        echo_errors(job);
        job->outcome->status = process_wait(&job->process, NULL, job->errors);
        job->ended_at = now();
    }
}

/* Asks every process of the job to end, when that is due, and less and less politely. */
static void stop_if_due(struct job *job)
{
    double limit = job->command->seconds;
    bool is_overdue =
        limit > 0 && job->began_at > 0 && job->ended_at <= 0 && now() >= job->began_at + limit;
    if (job->stopped_at <= 0 && (is_overdue || supervisor_stopped())) {
        job->stopped_at = now();
        /* The terminal has told them already, and a second Ctrl-C often means to quit at once. */
        if (cancelling_signal || !by_terminal)
            signal_all(job, cancelling_signal ? cancelling_signal : SIGINT, false);
    }
    double waited = job->stopped_at > 0 ? now() - job->stopped_at : 0;
    if (waited > KILL_SECONDS)
        signal_all(job, SIGKILL, !cancelling_signal);
    else if (waited > TERM_SECONDS && job->last_signal != SIGTERM)
        signal_all(job, SIGTERM, true);
}

static void watch_if_due(struct job *job)
{
    const struct supervised *command = job->command;
    if (now() - job->watched_at < TICK_MS / 1000.0)
        return;
    job->watched_at = now();
    if (job->ended_at <= 0)
        vitals_watch(&job->outcome->vitals, command->attached ? command->attached : job->process.id,
                     command->wraps && !command->attached);
    if ((!command->watch || command->watch(command->context)) && job->began_at <= 0)
        job->began_at = now();
}

static bool is_over(struct job *job)
{
    if (job->ended_at <= 0)
        return false;
    job->outcome->left_running = find_running(job, 0);
    double last = job->stopped_at > 0 ? job->stopped_at + KILL_SECONDS : job->ended_at;
    return !job->outcome->left_running || now() > last + ORPHAN_SECONDS;
}

bool supervisor_run(struct supervisor *supervisor, const struct supervised *command,
                    struct outcome *outcome, struct buffer *errors)
{
    *outcome = (struct outcome){0};
    struct job job = {command, outcome, errors, .others = process_tree_read(NULL)};
    double started_at = now(), cpu = cpu_of_reaped();
    bool started =
        replay_rewind(&supervisor->replay) && process_start(&command->line, &job.process);
    while (started && !is_over(&job)) {
        replay_feed(&supervisor->replay, TICK_MS);
        watch_if_due(&job);
        echo_errors(&job);
        reap(&job);
        stop_if_due(&job);
    }
    if (started)
        reap(&job);
    replay_close(&supervisor->replay);
    free(job.others.at);
    outcome->stopped = job.stopped_at > 0;
    outcome->seconds = (outcome->stopped ? job.stopped_at : job.ended_at) -
                       (job.began_at > 0 ? job.began_at : started_at);
    outcome->cpu_seconds = cpu_of_reaped() - cpu;
    return started;
}

bool supervisor_stopped(void)
{
    return interrupted || cancelling_signal;
}

bool supervisor_cancelled(void)
{
    return cancelling_signal;
}

void supervisor_settle(void)
{
    settled = true;
}

void supervisor_end(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    replay_end(&supervisor->replay);
    for (size_t i = 0; i < COUNT_OF(held_signals); i++)
        sigaction(held_signals[i], &supervisor->earlier_actions[i], NULL);
    if (cancelling_signal)
        raise(cancelling_signal);
}
