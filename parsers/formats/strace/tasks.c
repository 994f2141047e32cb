#include "parsers/formats/strace/tasks.h"

/* The system uses an id again once its thread has ended. */
struct tid_use {
    uint32_t tid; /* The key. */
    uint32_t task;
};

static uint32_t *latest_with(struct traced_tasks *tasks, uint32_t tid)
{
    struct tid_use use = {tid, NO_ID};
    uint32_t id = ARRAY_INTERN(tasks->latest, &tasks->index, sizeof tid, use);
    return &tasks->latest.at[id].task;
}

static uint32_t add(struct traced_tasks *tasks, uint32_t tid, int64_t born, int64_t now)
{
    ARRAY_PUSH(tasks->all, (struct traced_task){tid, .life.from = born, .first_seen = now,
                                                .sought_lock = NO_ID});
    return tasks->all.count - 1;
}

/* On a terminal, strace shows ids only while there are several threads. */
uint32_t tasks_of_line(struct traced_tasks *tasks, uint32_t tid, int64_t now)
{
    if (!tid) {
        while (tasks->oldest_alive < tasks->all.count &&
               tasks->all.at[tasks->oldest_alive].has_ended)
            tasks->oldest_alive++;
        return tasks->oldest_alive < tasks->all.count
                   ? tasks->oldest_alive
                   : add(tasks, 0, tasks->all.count ? now : 0, now);
    }
    uint32_t *task = latest_with(tasks, tid);
    if (*task == NO_ID && tasks->all.count && !tasks->all.at->tid) {
        tasks->all.at->tid = tid;
        *task = 0;
    } else if (*task == NO_ID || tasks->all.at[*task].has_ended) {
        *task = add(tasks, tid, *task == NO_ID ? 0 : now, now);
    }
    return *task;
}

void tasks_note_start(struct traced_tasks *tasks, uint32_t tid, int64_t since)
{
    uint32_t *task = latest_with(tasks, tid);
    if (*task == NO_ID ||
        (tasks->all.at[*task].has_ended && tasks->all.at[*task].first_seen < since))
        *task = add(tasks, tid, since, since);
    else if (tasks->all.at[*task].first_seen >= since)
        tasks->all.at[*task].life.from = since;
}

void tasks_release(struct traced_tasks *tasks)
{
    free(tasks->all.at);
    free(tasks->latest.at);
    index_free(&tasks->index);
}
