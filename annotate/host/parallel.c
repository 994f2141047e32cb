#include "annotate/host/parallel.h"

#include "parsers/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct work {
    bool (*task)(void *context, uint32_t index);
    void *context;
    uint32_t count;
    atomic_uint_fast64_t next;
    atomic_bool failed;
};

static void *take_tasks(void *argument)
{
    struct work *work = argument;
    for (uint_fast64_t index; !work->failed && (index = work->next++) < work->count;)
        if (!work->task(work->context, (uint32_t)index))
            work->failed = true;
    return NULL;
}

bool parallel_for(uint32_t count, unsigned jobs, bool (*task)(void *context, uint32_t index),
                  void *context)
{
    struct work work = {.task = task, .context = context, .count = count};
    AUTO_FREE pthread_t *threads = memory_zeroed(jobs, sizeof *threads);
    unsigned started = 0;
    while (started + 1 < MIN(jobs, count) &&
           !pthread_create(&threads[started], NULL, take_tasks, &work))
        started++;
    take_tasks(&work);
    while (started)
        pthread_join(threads[--started], NULL);
    return !work.failed;
}
