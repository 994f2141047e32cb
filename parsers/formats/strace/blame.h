/* blame.h: shares a run's elapsed time out among the waits that held it up.
 *
 * A moment in which threads run goes in equal parts to them and to those that wait for a lock. One
 * in which none runs goes in equal parts to those that wait for a lock, sleep, or wait for input or
 * output. Waiting for other threads or processes is never to blame. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/model/waits.h"

/* In ns from the start of the trace. */
struct period {
    int64_t from, to;
};

struct traced_call {
    struct period period; /* In which the thread waited. */
    int64_t duration;     /* Of the call itself, which ends with that period. */
    bool only_wakes;      /* It unlocks or signals, so it waits for nothing but the tracer. */
    enum wait_kind kind;
    uint32_t thread;
    uint32_t stack; /* NO_ID if it has no duration, and so no cost. */
    int64_t delay;
};

ARRAY_TYPE(traced_calls, struct traced_call);
ARRAY_TYPE(periods, struct period);

/* Sets each call's delay, which is at most its period. `lives` are those of all threads. */
void blame_calls(struct traced_calls calls, struct periods lives);
