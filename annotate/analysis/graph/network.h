/* network.h: one event of a profile with arcs, as cost that flows from callers to callees.
 *
 * A function is two nodes: its outermost activations, and those that re-enter it. What flows into
 * a node leaves by its outlets, each a call or cost of its own. */
#pragma once

#include "annotate/analysis/graph/paths.h"

struct outlet {
    /* The key. */
    uint32_t from;
    uint32_t to;      /* NO_ID for the node's own cost. */
    uint32_t inlined; /* In `inlining`: the functions that it passes through on the way. */

    bool costless; /* A call for which the profile has no cost, as within gprof's cycles. */
    int64_t cost;
};

struct network {
    uint32_t node_count;
    ARRAY(struct outlet) outlets; /* By node, and the cheapest first. */
    uint32_t *first_outlet;       /* By node, and one more. */
    int64_t *springs;             /* By node: cost that comes from no caller. */
    struct paths inlining;
    int64_t scale; /* Costs are multiplied by it, so that small counts can be shared out. */
};

static inline uint32_t network_function(uint32_t node)
{
    return node / 2;
}

static inline bool network_is_reentered(uint32_t node)
{
    return node % 2;
}

/* Cost that only circles in a recursion is taken out, so any cycle that still carries some passes
 * through a function's outermost node. Release the result with network_free. */
struct network network_of(const struct tally *tally, const struct measure *measure);
void network_free(struct network *network);
