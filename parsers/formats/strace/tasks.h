/* tasks.h: the threads of a trace, and when each was alive. All zeroes has none. */
#pragma once

#include "parsers/base/index.h"
#include "parsers/formats/strace/blame.h"

/* What the first line of a call tells. */
struct call_start {
    bool is_open;
    int64_t at;
    enum wait_kind kind;
    bool wakes, starts_task, ends_task;
    uint32_t futex;  /* The reader's number for it, or NO_ID. */
    int64_t excused; /* The futex's, at that time. */
};

struct traced_task {
    uint32_t tid; /* 0 while strace shows none. */
    const char *name;
    struct period life;
    int64_t first_seen;
    bool has_ended;
    struct call_start call;
    /* The futex on which its last call waited, or NO_ID; and when that returned. */
    uint32_t sought_lock;
    int64_t sought_until;
    struct period idled; /* Its last call, if that waited for other threads. */
};

struct traced_tasks {
    ARRAY(struct traced_task) all;
    ARRAY(struct tid_use) latest;
    struct index index;
    uint32_t oldest_alive;
};

/* The place in `all` of a line's thread. One that was not seen to start is taken to have been there
 * all along, so that a busy thread is not overlooked. */
uint32_t tasks_of_line(struct traced_tasks *tasks, uint32_t tid, int64_t now);
/* Notes that a thread started at `since` or soon after. It may have been seen meanwhile. */
void tasks_note_start(struct traced_tasks *tasks, uint32_t tid, int64_t since);
void tasks_release(struct traced_tasks *tasks);
