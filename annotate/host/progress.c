#include "annotate/host/progress.h"

#include "parsers/base/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    QUIET_MS = 1000,
    REFRESH_MS = 200,
    SUBJECT_WIDTH = 40,
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct progress progress_start(const char *verb, const char *subject)
{
    return (struct progress){verb, subject, now_ms() + QUIET_MS, isatty(STDERR_FILENO), false};
}

/* The cursor goes back to the start, so that a message that comes meanwhile overwrites the line. */
static void show(struct progress *progress, uint64_t amount, const char *unit)
{
    if (!progress->enabled || now_ms() < progress->due_ms)
        return;
    progress->due_ms = now_ms() + REFRESH_MS;
    progress->visible = true;
    struct buffer subject = {0};
    utf8_add_printable(&subject, utf8_head(span_of(progress->subject), SUBJECT_WIDTH));
    fprintf(stderr, "%s %s: %" PRIu64 "%s\x1b[K\r", progress->verb, buffer_string(&subject), amount,
            unit);
    buffer_free(&subject);
}

void progress_bytes(void *progress, uint64_t bytes)
{
    show(progress, bytes / 1000000, " MB");
}

void progress_steps(struct progress *progress, uint64_t done, uint64_t total)
{
    show(progress, total ? done * 100 / total : 100, "%");
}

void progress_end(struct progress *progress)
{
    if (progress->visible)
        fputs("\x1b[K", stderr);
    progress->visible = false;
}
