#include "annotate/analysis/tally/flow.h"

#include "annotate/analysis/tally/tables.h"

struct flow flow_new(uint32_t node_count, uint32_t width)
{
    struct flow flow = {
        .node_count = node_count,
        .costs = {.width = width},
        .in_cycle = memory_zeroed(node_count, sizeof(bool)),
        .capped = memory_zeroed(node_count, sizeof(bool)),
    };
    costs_extend(&flow.costs, node_count);
    return flow;
}

void flow_add_own(struct flow *flow, uint32_t node, const int64_t *costs)
{
    tally_add_counts(costs_write(&flow->costs, node), costs, flow->costs.width);
}

void flow_add_edge(struct flow *flow, uint32_t from, uint32_t to, const int64_t *costs)
{
    if (from == to)
        return;
    ARRAY_PUSH(flow->edges, (struct edge){from, to});
    ARRAY_PUSH(flow->edge_costs, costs);
}

void flow_solve(struct flow *flow)
{
    uint32_t width = flow->costs.width;
    AUTO_FREE uint32_t *components =
        cycles_find(flow->node_count, flow->edges.at, flow->edges.count);
    AUTO(costs) wholes = {.width = width};
    for (uint32_t node = 0; node < flow->node_count; node++)
        tally_add_counts(costs_write(&wholes, components[node]), costs_read(&flow->costs, node),
                         width);
    for (uint32_t i = 0; i < flow->edges.count; i++) {
        struct edge edge = flow->edges.at[i];
        flow_add_own(flow, edge.from, flow->edge_costs.at[i]);
        if (components[edge.from] == components[edge.to])
            flow->in_cycle[edge.from] = true;
        else
            tally_add_counts(costs_write(&wholes, components[edge.from]), flow->edge_costs.at[i],
                             width);
    }
    for (uint32_t node = 0; node < flow->node_count; node++) {
        int64_t *costs = costs_write(&flow->costs, node);
        const int64_t *whole = costs_read(&wholes, components[node]);
        for (uint32_t i = 0; flow->in_cycle[node] && i < width; i++) {
            flow->capped[node] = flow->capped[node] || costs[i] > whole[i];
            costs[i] = MIN(costs[i], whole[i]);
        }
    }
}

void flow_free(struct flow *flow)
{
    costs_free(&flow->costs);
    free(flow->edges.at);
    free(flow->edge_costs.at);
    free(flow->in_cycle);
    free(flow->capped);
}
