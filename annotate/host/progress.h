/* progress.h: a line on standard error that says what is going on, once work has passed a second.
 * Any thread may report to it. Each function accepts NULL, and then does nothing. */
#pragma once

#include <stdint.h>

struct progress;

/* NULL unless standard error is a terminal. */
struct progress *progress_start(void);

/* Both texts are copied. */
void progress_phase(struct progress *progress, const char *verb, const char *subject);
/* `progress` is a struct progress; this is the shape that input_watch takes. */
void progress_bytes(void *progress, uint64_t bytes);
void progress_steps(struct progress *progress, uint64_t done, uint64_t total);

/* Erases the line, and frees the progress. */
void progress_end(struct progress *progress);
