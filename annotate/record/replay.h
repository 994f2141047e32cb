/* replay.h: gives each of several runs the same standard input. A file is rewound, and what a pipe
 * gave is fed again from memory. */
#pragma once

#include "parsers/base/buffer.h"

#include <sys/types.h>

struct replay {
    off_t start; /* Where a file stood, or -1. */
    int source;  /* The real standard input, if it is a pipe that is replayed; or -1. */
    bool source_ended;
    struct buffer bytes; /* What has been read from it. */
    int sink;            /* Where this run is fed, or -1. */
    size_t sent;
};

void replay_begin(struct replay *replay, bool several_runs);

/* Makes standard input ready for a run to inherit. False, with errno set, on failure. */
bool replay_rewind(struct replay *replay);
/* Passes on some input, or else waits: for so long, or until a signal comes. */
void replay_feed(struct replay *replay, int milliseconds);
/* The run gets no more. */
void replay_close(struct replay *replay);

void replay_end(struct replay *replay);
