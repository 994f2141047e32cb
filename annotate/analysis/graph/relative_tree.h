/* relative_tree.h: all paths of calls from or to some functions, before any are chosen. */
#pragma once

#include "annotate/analysis/graph/relatives.h"

struct relative_node {
    uint32_t parent, function, line, inlined; /* The key. */

    uint32_t level;
    uint32_t last_stack; /* From 1: the last that was added to its cost. */
    int64_t cost, calls;
    bool estimated, recursive;
};

struct relative_tree {
    /* Each after its parent. The first is only the parent of the functions asked about. */
    ARRAY(struct relative_node) nodes;
    bool has_recursion; /* So the costs of siblings may overlap. */
    struct index index;
};

/* Release the result with relative_tree_free. */
struct relative_tree relative_tree_of(const struct call_graph *graph, struct relatives_query query);
void relative_tree_free(struct relative_tree *tree);
