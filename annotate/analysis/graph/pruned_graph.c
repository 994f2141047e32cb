#include "annotate/analysis/graph/pruned_graph.h"

#include "annotate/analysis/graph/neighbours.h"
#include "annotate/analysis/query/ranking.h"
#include "annotate/symbols/names/spelling.h"

#include <math.h>

static bool records_calls(const struct tally *tally, const struct measure *measure)
{
    const struct profile *profile = tally_part_of(tally, measure->column)->profile;
    return profile->arcs.count || profile->frames.count > profile->stacks.count;
}

const struct measure *graph_measure(const struct selection *selection)
{
    if (selection_time_lacks_callers(selection))
        return selection->measures.all.at;
    if (!selection->rank || records_calls(selection->tally, selection->rank))
        return selection->rank;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure_adds_up(measure) && records_calls(selection->tally, measure))
            return measure;
    return selection->rank;
}

static double share_of_main(const struct tally *tally, const struct measure *measure)
{
    for (uint32_t id = 0; id < tally->functions.count; id++)
        if (strcmp(tally->functions.at[id].name, "main") == 0)
            return measure_share(measure, tally, costs_read(&tally->function_inclusive, id));
    return 0;
}

static void add_nodes(struct pruned_graph *graph, const struct tally *tally, uint32_t most_nodes,
                      double least_share)
{
    const struct measure *measure = graph->measure;
    /* A run too short for gprof to sample still has its calls. */
    bool by_calls = !measure_count(measure, tally->totals);
    AUTO_FREE struct ranking ranking =
        ranking_of(tally, measure, BY_FUNCTION, by_calls ? ORDER_CALLS : ORDER_INCLUSIVE);
    double main_share = share_of_main(tally, measure);
    ARRAY_EACH (row, ranking) {
        struct graph_node node = {
            .function = row->id,
            .self = measure_share(measure, tally, row->self),
            .inclusive = measure_share(measure, tally, row->inclusive),
            .estimated = ranking_has_part(row->estimated_by, tally, measure),
            .calls = row->calls,
        };
        if (by_calls ? row->id == UNKNOWN : node.inclusive == 0)
            continue;
        bool only_leads_to_main = main_share > 0 && node.inclusive >= main_share &&
                                  node.self < least_share &&
                                  name_is_start_up(tally->functions.at[row->id].name);
        if (only_leads_to_main || (most_nodes && graph->nodes.count == most_nodes) ||
            (!by_calls && fabs(node.inclusive) < least_share))
            graph->left_out++;
        else
            ARRAY_PUSH(graph->nodes, node);
    }
}

static void add_edges(struct pruned_graph *graph, const struct tally *tally, double least_share)
{
    bool by_calls = !measure_count(graph->measure, tally->totals);
    AUTO_FREE uint32_t *node_plus_one =
        memory_zeroed(tally->functions.count, sizeof *node_plus_one);
    for (uint32_t id = 0; id < graph->nodes.count; id++)
        node_plus_one[graph->nodes.at[id].function] = id + 1;
    struct call_graph calls = graph_of(tally);
    AUTO(arena) arena = {0};
    for (uint32_t to = 0; to < graph->nodes.count; to++) {
        bool reached = false;
        struct neighbours callers =
            graph_callers(&arena, &calls, graph->measure, graph->nodes.at[to].function);
        ARRAY_EACH (caller, callers) {
            struct graph_edge edge = {
                .from = node_plus_one[caller->function] - 1,
                .to = to,
                .share = measure_share(graph->measure, tally, caller->costs),
                .count = caller->count,
                .inlined = caller->inlined,
                .recursive = caller->recursive,
                .estimated =
                    ranking_has_part(neighbour_estimated_by(tally, caller), tally, graph->measure),
            };
            /* gprof gives recursive calls a count and no time. */
            bool counted = edge.count && (by_calls || edge.from == to);
            bool heavy = edge.share != 0 && (!reached || fabs(edge.share) >= least_share);
            if (edge.from == NO_ID || (edge.from == to && edge.inlined) || !(counted || heavy))
                continue;
            ARRAY_PUSH(graph->edges, edge);
            reached = reached || edge.from != to;
        }
    }
    graph_free(&calls);
}

struct pruned_graph pruned_graph_of(const struct selection *selection, uint32_t most_nodes,
                                    double least_share)
{
    struct pruned_graph graph = {.measure = graph_measure(selection)};
    if (graph.measure) {
        add_nodes(&graph, selection->tally, most_nodes, least_share);
        add_edges(&graph, selection->tally, least_share);
    }
    return graph;
}

void pruned_graph_free(struct pruned_graph *graph)
{
    free(graph->nodes.at);
    free(graph->edges.at);
    *graph = (struct pruned_graph){0};
}
