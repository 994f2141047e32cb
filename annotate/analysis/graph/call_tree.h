/* call_tree.h: one event's cost by path of calls, as a flame graph shows it. */
#pragma once

#include "annotate/analysis/graph/paths.h"

struct tree_node {
    uint32_t function;   /* PATHS_OTHERS stands for those of its parent that are left out. */
    uint32_t depth;      /* 0 is the whole run, and has no function. */
    double start, share; /* Both from 0 to 1. A node lies within its parent. */
};

struct call_tree {
    ARRAY(struct tree_node) nodes; /* Each before its children, which are in order of name. */
    bool cut;                      /* Some paths are left out for their depth. */
};

struct call_trees {
    struct call_tree down;     /* From callers to callees. What a node has left over is its own. */
    struct call_tree inverted; /* From each function's own cost to its callers. */
    bool estimated;            /* They come from arcs. */
};

/* `measure` adds up to more than 0, and its part has inclusive cost. Paths below 0.1% are left out,
 * or more if that leaves over `most_nodes`; so are the C library's frames above main. Release the
 * result with call_trees_free. */
struct call_trees call_trees_of(const struct tally *tally, const struct measure *measure,
                                uint32_t most_nodes);
void call_trees_free(struct call_trees *trees);
