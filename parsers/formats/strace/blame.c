#include "parsers/formats/strace/blame.h"

#include "parsers/base/index.h"

#include <math.h>

/* Where a call, or a thread's life, begins or ends. */
struct edge {
    int64_t time;
    uint32_t call; /* NO_ID for a life. */
    int step;
};

ARRAY_TYPE(edges, struct edge);

static int by_time(const void *left, const void *right)
{
    return ORDER(((const struct edge *)left)->time, ((const struct edge *)right)->time);
}

static void add_edges(struct edges *edges, struct period period, uint32_t call)
{
    if (period.from >= period.to)
        return;
    ARRAY_PUSH(*edges, (struct edge){period.from, call, 1});
    ARRAY_PUSH(*edges, (struct edge){period.to, call, -1});
}

struct sweep {
    int64_t time, running, waking, waiting[WAIT_NONE];
    double owed[WAIT_CAUSES]; /* To a call of the kind that had lasted from the start. */
};

static void advance(struct sweep *sweep, int64_t time)
{
    bool is_stalled = sweep->running <= 0 && sweep->waking <= 0;
    int64_t parts =
        sweep->waiting[WAIT_LOCK] +
        (is_stalled ? sweep->waiting[WAIT_SLEEP] + sweep->waiting[WAIT_IO] : sweep->running);
    for (enum wait_kind kind = 0; parts > 0 && kind < WAIT_CAUSES; kind++)
        if (is_stalled || kind == WAIT_LOCK)
            sweep->owed[kind] += (double)(time - sweep->time) / (double)parts;
    sweep->time = time;
}

void blame_calls(struct traced_calls calls, struct periods lives)
{
    AUTO_FREE struct edges edges = {0};
    ARRAY_EACH (life, lives)
        add_edges(&edges, *life, NO_ID);
    for (uint32_t id = 0; id < calls.count; id++)
        if (calls.at[id].kind != WAIT_NONE)
            add_edges(&edges, calls.at[id].period, id);
    ARRAY_SORT(edges, by_time);
    struct sweep sweep = {0};
    ARRAY_EACH (edge, edges) {
        advance(&sweep, edge->time);
        if (edge->call == NO_ID) {
            sweep.running += edge->step;
            continue;
        }
        struct traced_call *call = &calls.at[edge->call];
        sweep.running -= edge->step;
        sweep.waking += call->only_wakes ? edge->step : 0;
        sweep.waiting[call->kind] += edge->step;
        if (call->kind >= WAIT_CAUSES)
            continue;
        call->delay -= edge->step * llround(sweep.owed[call->kind]);
        if (edge->step < 0)
            call->delay = MIN(call->delay, call->period.to - call->period.from);
    }
}
