/* callgrind_graph.h: a profile reduced to what the callgrind format can hold. */
#pragma once

#include "parsers/model/profile.h"

struct callgrind_graph {
    /* Has locations, self costs, arcs and jumps only. Its functions and files are those of the
     * original. No location is inlined. */
    struct profile *flat;
    /* By function: the cost of the stacks that start in it, if other stacks call it. */
    struct costs uncalled;
};

/* Borrows the profile during the call. The caller frees the graph. */
struct callgrind_graph callgrind_graph_of(const struct profile *profile);
void callgrind_graph_free(struct callgrind_graph *graph);
