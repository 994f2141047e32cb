/* supervisor.h: runs a command several times with the same standard input, and holds back the
 * signals that would end this program until it has tidied up. One may exist at a time. */
#pragma once

#include "annotate/host/process.h"

#include <signal.h>

struct supervisor {
    struct sigaction earlier_actions[3];
    off_t input_start; /* Where a file stood, or -1. */
    int input;         /* The real standard input, if it is a pipe that is replayed; or -1. */
    bool input_ended;
    struct buffer replay; /* What has been read from it. */
};

void supervisor_begin(struct supervisor *supervisor, bool several_runs);

/* As process_run, for a command that inherits standard input. */
int supervisor_run(struct supervisor *supervisor, const struct command_line *line,
                   struct buffer *errors);

bool supervisor_interrupted(void);

/* Does not return if a signal was held back. */
void supervisor_end(struct supervisor *supervisor);
