/* flow.h: inclusive cost in a graph whose edges carry the cost of calls.
 *
 * A node's inclusive cost is its own plus that of its edges to other nodes. In a cycle that can
 * count some cost twice, so there it is capped by the cost of the cycle as a whole. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/base/cycles.h"
#include "parsers/model/costs.h"

struct flow {
    uint32_t node_count;
    struct costs costs; /* By node: own cost, until flow_solve makes it inclusive. */
    ARRAY(struct edge) edges;
    ARRAY(const int64_t *) edge_costs;
    bool *in_cycle, *capped; /* By node, after flow_solve. */
};

struct flow flow_new(uint32_t node_count, uint32_t width);
void flow_add_own(struct flow *flow, uint32_t node, const int64_t *costs);
/* Borrows `costs` until the flow is solved. */
void flow_add_edge(struct flow *flow, uint32_t from, uint32_t to, const int64_t *costs);
void flow_solve(struct flow *flow);
void flow_free(struct flow *flow);
