/* progress.h: a line on standard error, for work that passes a second while that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *verb, *subject; /* Borrowed. */
    int64_t due_ms;
    bool enabled, visible;
};

struct progress progress_start(const char *verb, const char *subject);
/* `progress` is a struct progress; this is the shape that input_watch takes. */
void progress_bytes(void *progress, uint64_t bytes);
void progress_steps(struct progress *progress, uint64_t done, uint64_t total);
/* Erases the line. */
void progress_end(struct progress *progress);
