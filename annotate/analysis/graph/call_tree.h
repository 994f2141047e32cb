/* call_tree.h: one tool's cost by path of calls, as a flame graph shows it. Needs TALLY_CALLS. */
#pragma once

#include "annotate/analysis/graph/neighbours.h"

struct tree_node {
    uint32_t function, depth; /* Depth 0 is the whole run, and has no function. */
    double start, share;      /* Both from 0 to 1. A node lies within its parent. */
};

struct call_tree {
    ARRAY(struct tree_node) nodes; /* Each before its children, which are in order of name. */
    /* From arcs, a function's callees are shared out alike under each of its callers. */
    bool estimated;
    bool cut; /* Some paths go deeper than was asked for. */
};

/* `measure` is an event of a part that has inclusive cost. Paths below `least_share` are left
 * out, and so are the C library's frames above main. The caller frees `nodes.at`. */
struct call_tree call_tree_of(const struct call_graph *graph, const struct measure *measure,
                              double least_share, uint32_t most_depth);
