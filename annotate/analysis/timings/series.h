/* series.h: labels that differ only in a size, as "sort n=1000" and "sort n=2000" do, and how their
 * time grows. Does no I/O. */
#pragma once

#include "annotate/analysis/growth/fit.h"
#include "annotate/analysis/timings/speedups.h"

struct timing_series {
    const char *name; /* The label without its size. It may be empty. */
    struct growth growth;
};

struct series_list {
    struct timing_series *at;
    uint32_t count;
    const struct timing_series **of_row; /* By row; NULL for one that is in no series. */
};

/* Those with enough sizes, in the order of their first rows. The result lives in the arena. */
struct series_list series_find(struct arena *arena, const struct timings *timings);
