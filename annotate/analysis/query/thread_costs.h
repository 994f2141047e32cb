/* thread_costs.h: one tool's cost by thread, and where each thread spends it. Does no I/O. */
#pragma once

#include "annotate/analysis/query/measures.h"
#include "parsers/model/threads.h"

struct thread_cost {
    struct thread thread;
    uint32_t id;          /* In `threads`. 0 is the cost in no known thread. */
    int64_t *costs;       /* A row of the tally. */
    int64_t count;        /* Of the measure. */
    uint64_t first, last; /* Its earliest and latest time, if the profile has times. */
};

struct thread_costs {
    const struct tally *tally;
    const struct measure *measure;
    const struct part *part;
    struct threads threads;
    ARRAY(struct thread_cost) ranked; /* Those with any cost, the costliest first. */
    struct arena arena;
};

/* The measure adds up, and its tool knows threads. Borrows it and the tally. Release with
 * thread_costs_free.
 */
struct thread_costs thread_costs_of(const struct tally *tally, const struct measure *measure);
void thread_costs_free(struct thread_costs *costs);

/* The measure's count in a row of the profile's `labelled`. */
int64_t thread_costs_count(const struct thread_costs *costs, uint32_t row);

struct thread_place {
    uint32_t function, line; /* Of the tally. Either may be UNKNOWN. */
    int64_t count;
};

/* By thread id: the line of the user's that causes most of its cost, or where no such line does,
 * the function. Only the sets of labels in `counted` count, unless that is NULL. Needs TALLY_LINES.
 * The caller frees the array. */
struct thread_place *thread_costs_hottest(const struct thread_costs *costs, const bool *counted);

/* Whether two threads with cost run the same function of the user's, as a team of workers does. */
bool thread_costs_have_team(const struct thread_costs *costs);
