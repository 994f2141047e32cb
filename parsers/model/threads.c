#include "parsers/model/threads.h"

struct process {
    uint32_t tid; /* The key. */
    uint32_t pid;
};

/* By set of labels. A reader may learn a thread's process only after its first samples. */
static uint32_t *pids_of(const struct profile *profile)
{
    uint32_t *pids = memory_zeroed(profile->label_sets.count, sizeof *pids);
    AUTO_FREE ARRAY(struct process) known = {0};
    AUTO(index) index = {0};
    for (uint32_t id = profile->label_sets.count; id-- > 0;) {
        const struct labels *labels = &profile->label_sets.at[id];
        struct process process = {labels->tid, labels->pid};
        uint32_t row = ARRAY_INTERN(known, &index, sizeof process.tid, process);
        pids[id] = labels->pid || !labels->tid ? labels->pid : known.at[row].pid;
    }
    return pids;
}

struct threads threads_of(const struct profile *profile)
{
    struct threads threads = {.of_labels =
                                  memory_zeroed(profile->label_sets.count, sizeof(uint32_t))};
    AUTO_FREE uint32_t *pids = pids_of(profile);
    AUTO_FREE uint64_t *named_at = memory_zeroed(profile->label_sets.count, sizeof *named_at);
    AUTO_FREE ARRAY(struct thread) keys = {0};
    AUTO(index) index = {0};
    for (uint32_t id = 0; id < profile->label_sets.count; id++) {
        const struct labels *labels = &profile->label_sets.at[id];
        struct thread key = {pids[id], labels->tid, labels->tid ? NULL : labels->thread};
        uint32_t thread = threads.of_labels[id] = ARRAY_INTERN(keys, &index, sizeof key, key);
        if (thread == threads.all.count || !threads.all.at)
            ARRAY_PUSH(threads.all, key);
        if (labels->time >= named_at[thread]) {
            named_at[thread] = labels->time;
            threads.all.at[thread].name = labels->thread;
        }
    }
    return threads;
}

void threads_free(struct threads *threads)
{
    free(threads->all.at);
    free(threads->of_labels);
}

bool threads_are_known(const struct profile *profile)
{
    ARRAY_EACH (labels, profile->label_sets)
        if (labels->tid || *labels->thread)
            return profile->labelled.count > 0;
    return false;
}
