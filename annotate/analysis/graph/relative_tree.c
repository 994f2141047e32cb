#include "annotate/analysis/graph/relative_tree.h"

#include "annotate/analysis/query/ranking.h"
#include "annotate/analysis/tally/part.h"

#include <math.h>

static const double LEAST_ESTIMATE = 0.001;

struct growth {
    const struct call_graph *graph;
    const struct tally *tally;
    struct relatives_query query;
    const struct part *part;
    struct relative_tree tree;
    uint32_t *roots; /* By function: its node, or 0. */
};

static bool is_on_path(const struct relative_tree *tree, uint32_t node, uint32_t function)
{
    for (; node; node = tree->nodes.at[node].parent)
        if (tree->nodes.at[node].function == function)
            return true;
    return false;
}

static uint32_t child_of(struct growth *growth, uint32_t parent, struct call call)
{
    struct relative_tree *tree = &growth->tree;
    struct relative_node key = {parent,
                                growth->query.direction == TO_CALLERS ? call.caller : call.callee,
                                call.line, call.inlined, .level = tree->nodes.at[parent].level + 1};
    uint32_t count = tree->nodes.count;
    uint32_t id =
        ARRAY_INTERN(tree->nodes, &tree->index, offsetof(struct relative_node, level), key);
    if (id == count && key.function != UNKNOWN && is_on_path(tree, parent, key.function))
        tree->has_recursion = tree->nodes.at[id].recursive = true;
    return id;
}

/* Nobody asks what calls main, unless they name it. */
static bool path_ends(const struct growth *growth, uint32_t id)
{
    const struct relative_node *node = &growth->tree.nodes.at[id];
    return node->level >= growth->query.levels || node->recursive ||
           (node->level && growth->query.direction == TO_CALLERS &&
            strcmp(growth->tally->functions.at[node->function].name, "main") == 0);
}

static void add_roots(struct growth *growth)
{
    const struct measure *measure = growth->query.measure;
    ARRAY_EACH (function, growth->query.functions) {
        struct ranked row = ranking_function(growth->tally, measure, *function);
        bool known = ranking_has_part(row.inclusive_known, growth->tally, measure);
        struct relative_node root = {
            .function = *function,
            .cost = measure_count(measure, known ? row.inclusive : row.self),
            .calls = row.calls,
            .estimated = ranking_has_part(row.estimated_by, growth->tally, measure),
        };
        growth->roots[*function] = growth->tree.nodes.count;
        ARRAY_PUSH(growth->tree.nodes, root);
    }
}

/* A function on a stack, and the line at which it stands. */
struct step {
    uint32_t function, line;
    bool inlined; /* Into the next one outwards. */
};
ARRAY_TYPE(steps, struct step);

/* Innermost first. */
static void list_steps(const struct growth *growth, struct stack stack, struct steps *steps)
{
    const struct profile *profile = growth->part->profile;
    steps->count = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t id = profile->frames.at[stack.first + i];
        do {
            const struct location *location = &profile->locations.at[id];
            ARRAY_PUSH(*steps, (struct step){growth->part->functions[location->function],
                                             part_line(growth->tally, growth->part, id),
                                             location->inlined_at != UNKNOWN});
            id = location->inlined_at;
        } while (id != UNKNOWN);
    }
}

static void follow(struct growth *growth, const struct steps *steps, uint32_t at, uint32_t stack,
                   int64_t cost)
{
    bool upwards = growth->query.direction == TO_CALLERS;
    uint32_t id = growth->roots[steps->at[at].function];
    while (id && !path_ends(growth, id) && (upwards ? at + 1 < steps->count : at > 0)) {
        const struct step *callee = &steps->at[upwards ? at++ : --at], *caller = callee + 1;
        id = child_of(growth, id,
                      (struct call){caller->line, callee->function, caller->function,
                                    .inlined = callee->inlined});
        struct relative_node *node = &growth->tree.nodes.at[id];
        if (node->last_stack != stack)
            node->cost = decimal_saturating_add(node->cost, cost);
        node->last_stack = stack;
    }
}

static void grow_from_stacks(struct growth *growth)
{
    const struct profile *profile = growth->part->profile;
    AUTO_FREE struct steps steps = {0};
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        int64_t cost = measure_count_in_part(growth->query.measure, growth->part,
                                             costs_read(&profile->stack_costs, id));
        list_steps(growth, profile->stacks.at[id], &steps);
        for (uint32_t at = 0; cost && at < steps.count; at++)
            follow(growth, &steps, at, id + 1, cost);
    }
}

/* The ids of the calls that lead on from a function. */
static struct id_list calls_of(const struct growth *growth, uint32_t function)
{
    const struct call_graph *graph = growth->graph;
    bool upwards = growth->query.direction == TO_CALLERS;
    const uint32_t *first = (upwards ? graph->first_into : graph->first_out) + function;
    return (struct id_list){(upwards ? graph->into : graph->out_of) + *first,
                            .count = first[1] - *first};
}

static int64_t call_cost(const struct growth *growth, uint32_t call)
{
    return measure_count(growth->query.measure, costs_read(&growth->tally->call_costs, call));
}

/* Another tool's counts stand beside stacks, where it has the same call. */
static void add_first_level(struct growth *growth, uint32_t root)
{
    const struct tally *tally = growth->tally;
    const struct profile *profile = growth->part->profile;
    struct id_list calls = calls_of(growth, growth->tree.nodes.at[root].function);
    ARRAY_EACH (id, calls) {
        struct call call = tally->calls.at[*id];
        int64_t cost = call_cost(growth, *id);
        if (!cost && !costs_read(&tally->call_counts, *id)[growth->part->place])
            continue;
        uint32_t child = child_of(growth, root, call);
        struct relative_node *node = &growth->tree.nodes.at[child];
        node->calls =
            tally_call_count(tally, &tally->call_counts, *id, growth->query.measure->column);
        if (profile->stacks.count)
            continue;
        node->cost = cost;
        node->estimated = cost && (call.recursive || profile->inclusive_is_estimated);
        growth->tree.has_recursion |= call.recursive;
    }
}

/* A function is taken to cost the same, wherever it is called from. */
static void share_out(struct growth *growth, uint32_t parent, double least)
{
    const struct tally *tally = growth->tally;
    struct relative_node from = growth->tree.nodes.at[parent];
    struct id_list calls = calls_of(growth, from.function);
    double sum = 0;
    ARRAY_EACH (id, calls)
        if (tally->calls.at[*id].caller != tally->calls.at[*id].callee)
            sum += (double)MAX(call_cost(growth, *id), 0);
    double whole =
        MAX(sum, (double)measure_count(growth->query.measure,
                                       costs_read(&tally->function_inclusive, from.function)));
    ARRAY_EACH (id, calls) {
        double share = whole > 0 ? (double)call_cost(growth, *id) / whole : 0;
        if (share * (double)from.cost < least)
            continue;
        uint32_t child = child_of(growth, parent, tally->calls.at[*id]);
        growth->tree.nodes.at[child].cost =
            share >= 1 ? from.cost : llround(share * (double)from.cost);
        growth->tree.nodes.at[child].estimated = true;
    }
}

static void grow_from_arcs(struct growth *growth)
{
    double least = 1;
    ARRAY_EACH (node, growth->tree.nodes)
        if (!node->level)
            least = MAX(least, (double)node->cost * LEAST_ESTIMATE);
    for (uint32_t id = 1; id < growth->tree.nodes.count; id++)
        if (growth->tree.nodes.at[id].level && growth->tree.nodes.at[id].function != UNKNOWN &&
            (double)growth->tree.nodes.at[id].cost >= least && !path_ends(growth, id))
            share_out(growth, id, least);
}

struct relative_tree relative_tree_of(const struct call_graph *graph, struct relatives_query query)
{
    AUTO_FREE uint32_t *roots = memory_zeroed(graph->tally->functions.count, sizeof *roots);
    struct growth growth = {graph, graph->tally, query,
                            tally_part_of(graph->tally, query.measure->column), .roots = roots};
    ARRAY_PUSH(growth.tree.nodes, (struct relative_node){0});
    add_roots(&growth);
    for (uint32_t root = 1; query.levels && root <= query.functions.count; root++)
        add_first_level(&growth, root);
    if (growth.part->profile->stacks.count)
        grow_from_stacks(&growth);
    else
        grow_from_arcs(&growth);
    return growth.tree;
}

void relative_tree_free(struct relative_tree *tree)
{
    free(tree->nodes.at);
    index_free(&tree->index);
}
