/* supervisor.h: runs commands one after another with the same standard input, sees to every process
 * that they start, and holds back the signals that would end this program until it has tidied up.
 * One may exist at a time. */
#pragma once

#include "annotate/host/process.h"
#include "annotate/record/replay.h"
#include "annotate/record/vitals.h"

#include <signal.h>

struct supervisor {
    struct sigaction earlier_actions[4];
    struct replay replay;
};

struct supervised {
    struct command_line line; /* It inherits standard input. */
    bool wraps;               /* The command is not the program, but starts it and waits for it. */
    bool echoes_errors;       /* They are captured, and also passed on as they come. */
    pid_t attached;           /* The program, if it is running already. */
    double seconds;           /* After so long it is stopped, as by Ctrl-C; or 0. */
    /* Is called many times a second, or NULL. The time limit runs once it has returned true. */
    bool (*watch)(void *context);
    void *context;
};

struct outcome {
    int status;   /* As from process_wait. */
    bool stopped; /* By Ctrl-C or the time limit, so the status says nothing. */
    double seconds, cpu_seconds;
    struct vitals vitals;
    uint64_t largest_bytes; /* The peak resident size of the largest of its processes. */

    /* Of processes whose parent ended first. */
    pid_t left_running;      /* One that would not end, or 0. */
    double late_cpu_seconds; /* Of those that ended after the program. */
    int orphan_signal;       /* What ended one, or 0. */
    int orphan_status;       /* The exit status of the last that failed under a wrapper, or 0. */
};

void supervisor_begin(struct supervisor *supervisor, bool several_runs);

/* False, with errno set, if it could not be started. Adds what was captured to `errors`. */
bool supervisor_run(struct supervisor *supervisor, const struct supervised *command,
                    struct outcome *outcome, struct buffer *errors);

/* Whether Ctrl-C, or any other signal, has asked that nothing more be run. */
bool supervisor_stopped(void);
/* Whether a signal has asked that nothing be kept either. */
bool supervisor_cancelled(void);
/* Says that all runs are over, so that Ctrl-C cancels from now on. */
void supervisor_settle(void);

/* Does not return if it was cancelled. */
void supervisor_end(struct supervisor *supervisor);
