/* relatives.h: the callers or the callees of some functions, over several levels. Needs
 * TALLY_CALLS.
 *
 * From stacks, a relative's cost is that of the stacks that hold its path of calls, each counted
 * once. From arcs it is the call's own on the first level, and beyond that an estimate. */
#pragma once

#include "annotate/analysis/graph/neighbours.h"

enum direction {
    TO_CALLERS,
    TO_CALLEES,
    DIRECTIONS,
};

struct relative {
    uint32_t function;
    uint32_t line;  /* Of the tally: that of the call between it and its parent. */
    uint32_t level; /* 0 for a function that was asked about, which has no parent. */
    uint32_t parent_function;
    int64_t cost;
    int64_t calls; /* 0 if unknown. */
    bool inlined, estimated;
    bool recursive; /* Its function is on the path already, which ends here. */
    /* If not 0, it is the sum of so many that the limit cut off. On level 0 they may lie within
     * each other, so it has no cost. */
    uint32_t left_out;
};

ARRAY_TYPE(relatives, struct relative);

struct relatives_query {
    const struct measure *measure; /* It adds up, and its tool knows calls. */
    struct id_list functions;
    enum direction direction;
    uint32_t levels;
    uint32_t limit; /* The most to give, besides sums of the rest; or 0. */
};

/* Each is followed by its own relatives, the costliest first. The limit keeps those that are costly
 * and near. Paths that are only estimated end at a thousandth of the costliest function's cost. The
 * caller frees `at`. */
struct relatives relatives_of(const struct call_graph *graph, struct relatives_query query);
