/* threads.h: the threads that a profile's labels tell of. */
#pragma once

#include "parsers/model/profile.h"

/* Known by its ids, or by its name where it has none. Any of the three may be unknown. */
struct thread {
    uint32_t pid, tid;
    const char *name; /* The last that it had: a thread starts under its parent's. */
};

struct threads {
    ARRAY(struct thread) all; /* The first stands for cost in no known thread. */
    uint32_t *of_labels;      /* By set of labels. */
};

/* Borrows the profile's text. Release the result with threads_free. */
struct threads threads_of(const struct profile *profile);
void threads_free(struct threads *threads);

/* Whether any cost is in a known thread. */
bool threads_are_known(const struct profile *profile);

/* For a message about a profile in which they are not. */
#define THREADS_ADVICE                                                                             \
    "record the run with perf; an earlier release saved neither threads nor times"
