/* process.h: runs other programs, found on PATH, without a shell. */
#pragma once

#include "parsers/base/buffer.h"

#include <sys/types.h>

enum process_stream {
    STREAM_INHERIT,
    STREAM_DISCARD,
    STREAM_PIPE,    /* For output only: read it from `process.output`. */
    STREAM_CAPTURE, /* Kept until process_wait hands it over. */
};

struct command_line {
    const char *const *arguments;   /* Ends with NULL. */
    const char *const *environment; /* "NAME=VALUE" to set, ending with NULL; or NULL. */
    const char *folder;             /* Where it runs, or NULL for here. */
    bool inherits_input;            /* Otherwise it reads `input`. */
    struct span input;
    enum process_stream output, errors;
};

struct process {
    pid_t id;
    int output, errors; /* Descriptors that the process record owns, or -1. */
    bool piped;
};

/* False, with errno set, if it could not be started. */
bool process_start(const struct command_line *line, struct process *process);

/* Closes the pipe, waits, and adds what was captured to the buffers, which may be NULL.
 * Returns the exit status, or 128 plus the number of the signal that ended it. */
int process_wait(struct process *process, struct buffer *output, struct buffer *errors);

/* Both steps at once. -1, with errno set, if it could not be started. */
int process_run(const struct command_line *line, struct buffer *output, struct buffer *errors);
