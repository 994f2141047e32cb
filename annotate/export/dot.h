/* dot.h: the pruned call graph in Graphviz's language. */
#pragma once

#include "annotate/analysis/query/selection.h"
#include "parsers/base/buffer.h"

struct dot_options {
    uint32_t most_nodes; /* 0 for no limit. */
    double least_share;  /* Of an edge, and of a node's inclusive cost: from 0 to 1. */
    /* Or NULL. Gives the URL of a function of the tally, or NULL. */
    const char *(*link)(void *context, uint32_t function);
    void *context;
};

/* Draws the measure that graph_measure chooses. The tally needs TALLY_CALLS.
 *
 * For a style sheet, each node has the class heat-N, by its self share, and each edge the class
 * flow-N, by its share. The background is transparent. */
void export_dot(const struct selection *selection, const struct dot_options *options,
                struct buffer *out);
