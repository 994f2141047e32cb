/* pruned_graph.h: the part of the call graph that is worth drawing. */
#pragma once

#include "annotate/analysis/query/selection.h"

struct graph_node {
    uint32_t function;      /* In the tally. */
    double self, inclusive; /* Shares of the total. */
    bool estimated;         /* The inclusive share is. */
    int64_t calls;          /* 0 if unknown. */
};

struct graph_edge {
    uint32_t from, to; /* In `nodes`. */
    double share;
    int64_t count; /* 0 if unknown. */
    bool inlined, recursive;
    bool estimated; /* The share is. */
};

struct pruned_graph {
    const struct measure *measure;  /* NULL, with no nodes, if nothing has cost by function. */
    ARRAY(struct graph_node) nodes; /* By inclusive cost. */
    ARRAY(struct graph_edge) edges;
    uint32_t left_out; /* Functions that have cost, and no node. */
};

/* The ranking event if its tool recorded calls, or no tool did; else the first such tool's. */
const struct measure *graph_measure(const struct selection *selection);

/* Keeps at most `most_nodes` functions (0 for no limit), and the functions and calls that have
 * `least_share`; a function keeps its costliest caller's call in any case. Needs TALLY_CALLS.
 * Release the result with pruned_graph_free. */
struct pruned_graph pruned_graph_of(const struct selection *selection, uint32_t most_nodes,
                                    double least_share);
void pruned_graph_free(struct pruned_graph *graph);
