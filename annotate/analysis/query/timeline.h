/* timeline.h: each thread's cost in equal periods of the run. Does no I/O. */
#pragma once

#include "annotate/analysis/query/thread_costs.h"

struct timeline_cell {
    uint32_t thread, period; /* The key. */
    double count;
};

struct timeline {
    uint64_t start, width; /* In ns. Without times, there is one period of no width. */
    uint32_t periods;
    ARRAY(struct timeline_cell) cells; /* Those with cost. */
    double full; /* The count of a thread that runs throughout a period, or else the highest. */
};

/* With up to `most` periods: fewer where samples are too sparse for so many. Release the result
 * with timeline_free. */
struct timeline timeline_of(const struct thread_costs *costs, uint32_t most);
void timeline_free(struct timeline *timeline);

static inline uint32_t timeline_period(const struct timeline *timeline, uint64_t time)
{
    return timeline->width ? (uint32_t)((time - timeline->start) / timeline->width) : 0;
}
