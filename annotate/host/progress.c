#include "annotate/host/progress.h"

#include "parsers/base/utf8.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    TICKS_IN_A_SECOND = 5,
    SECOND_NS = 1000000000,
    SUBJECT_WIDTH = 30,
};

struct progress {
    pthread_t ticker;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool ended;
    struct buffer phase;
    char amount[32];
};

/* The cursor goes back to the start, so that a message that comes meanwhile overwrites the line. */
static void *tick(void *argument)
{
    struct progress *progress = argument;
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    unsigned ticks = 0;
    pthread_mutex_lock(&progress->lock);
    while (!progress->ended) {
        due.tv_nsec += SECOND_NS / TICKS_IN_A_SECOND;
        due.tv_sec += due.tv_nsec / SECOND_NS;
        due.tv_nsec %= SECOND_NS;
        pthread_cond_timedwait(&progress->wake, &progress->lock, &due);
        if (!progress->ended && ++ticks >= TICKS_IN_A_SECOND)
            fprintf(stderr, "%s%s (%u s)\x1b[K\r", buffer_string(&progress->phase),
                    progress->amount, ticks / TICKS_IN_A_SECOND);
    }
    pthread_mutex_unlock(&progress->lock);
    if (ticks >= TICKS_IN_A_SECOND)
        fputs("\x1b[K", stderr);
    return NULL;
}

struct progress *progress_start(void)
{
    if (!isatty(STDERR_FILENO) || span_is(span_of(getenv("TERM")), "dumb"))
        return NULL;
    struct progress *progress = memory_zeroed(1, sizeof *progress);
    pthread_mutex_init(&progress->lock, NULL);
    pthread_cond_init(&progress->wake, NULL);
    /* The ticker takes no signals, so that the program can hold them back while it renames. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(&progress->ticker, NULL, tick, progress) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        return progress;
    free(progress);
    return NULL;
}

void progress_phase(struct progress *progress, const char *verb, const char *subject)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->phase.size = 0;
    progress->amount[0] = '\0';
    buffer_printf(&progress->phase, "%s ", verb);
    utf8_add_printable(&progress->phase, utf8_head(span_of(subject), SUBJECT_WIDTH));
    pthread_mutex_unlock(&progress->lock);
}

static void set_amount(struct progress *progress, uint64_t amount, const char *unit)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    snprintf(progress->amount, sizeof progress->amount, ": %" PRIu64 "%s", amount, unit);
    pthread_mutex_unlock(&progress->lock);
}

void progress_bytes(void *progress, uint64_t bytes)
{
    set_amount(progress, bytes / 1000000, " MB");
}

void progress_steps(struct progress *progress, uint64_t done, uint64_t total)
{
    set_amount(progress, total ? done * 100 / total : 100, "%");
}

void progress_end(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->ended = true;
    pthread_cond_signal(&progress->wake);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->ticker, NULL);
    pthread_cond_destroy(&progress->wake);
    pthread_mutex_destroy(&progress->lock);
    buffer_free(&progress->phase);
    free(progress);
}
