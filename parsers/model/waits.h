/* waits.h: what a thread waits for, as far as the names of calls and functions tell. */
#pragma once

#include "parsers/base/span.h"

#define EVENT_WAIT "wait"
#define EVENT_WAITS "waits"
/* The part of the run's elapsed time that a wait is to blame for. */
#define EVENT_DELAY "delay"

/* In seconds: how long a trace lasted; or, where its lines have no times, the least that it can
 * have. */
#define COUNTER_TRACED "traced"
#define COUNTER_TRACED_AT_LEAST "traced-at-least"
/* In seconds: how long no thread ran or was ready to. `record` adds it to perf stat's. */
#define COUNTER_BLOCKED "blocked"

enum wait_kind {
    WAIT_LOCK,
    WAIT_SLEEP,
    WAIT_IO,
    WAIT_CAUSES,               /* Only the kinds above delay a run. */
    WAIT_OTHERS = WAIT_CAUSES, /* For another thread or process to end, or to bring work. */
    WAIT_NONE,
};

/* Hidden events, by kind: the parts of `delay`, and the `wait` of the calls that have any. */
const char *wait_delay_event(enum wait_kind kind);
const char *wait_time_event(enum wait_kind kind);

/* Of a system call, or of the C library's function of that name. */
enum wait_kind wait_kind_of_call(struct span name);
/* Their names, between spaces, for any kind but WAIT_NONE. */
const char *wait_calls_of(enum wait_kind kind);

/* Whether a thread that blocks in this function waits for a lock. The name may be mangled. */
bool wait_is_for_lock(struct span function);
