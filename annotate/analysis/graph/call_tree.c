#include "annotate/analysis/graph/call_tree.h"

#include "annotate/symbols/names/spelling.h"

struct branch {
    /* The key. */
    uint32_t parent, function;

    uint32_t depth;
    double share;
    const char *name;
    bool starts_up; /* It only leads to main, so its callees take its row. */
};

struct growth {
    const struct tally *tally;
    const struct measure *measure;
    double least_share;
    uint32_t most_depth;
    ARRAY(struct branch) branches; /* Each after its parent. The first is the root. */
    bool cut;
};

static void add_branch(struct growth *growth, uint32_t parent, uint32_t function, double share)
{
    struct branch branch = {parent,
                            function,
                            growth->branches.at[parent].depth + 1,
                            share,
                            growth->tally->functions.at[function].name,
                            false};
    ARRAY_PUSH(growth->branches, branch);
}

/* Innermost first, with inlined functions as frames of their own. */
static void list_functions(const struct part *part, struct stack stack, struct id_list *functions)
{
    const struct profile *profile = part->profile;
    functions->count = 0;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint32_t id = profile->frames.at[stack.first + i];
        do {
            ARRAY_PUSH(*functions, part->functions[profile->locations.at[id].function]);
            id = profile->locations.at[id].inlined_at;
        } while (id != UNKNOWN);
    }
}

static void grow_from_stacks(struct growth *growth, const struct part *part)
{
    const struct profile *profile = part->profile;
    uint32_t event = growth->measure->column - part->first_column;
    double total = (double)profile->events.at[event].magnitude;
    AUTO(index) index = {0};
    AUTO_FREE struct id_list functions = {0};
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        int64_t cost = costs_read(&profile->stack_costs, id)[event];
        if (cost <= 0)
            continue;
        list_functions(part, profile->stacks.at[id], &functions);
        uint32_t depth = MIN(functions.count, growth->most_depth), parent = 0;
        growth->cut = growth->cut || depth < functions.count;
        for (uint32_t i = 1; i <= depth; i++) {
            struct branch key = {.parent = parent, .function = functions.at[functions.count - i]};
            uint32_t child =
                index_intern(&index, KEYED(growth->branches, offsetof(struct branch, depth)), &key);
            if (child == growth->branches.count)
                add_branch(growth, parent, key.function, 0);
            growth->branches.at[child].share += (double)cost / total;
            parent = child;
        }
    }
}

static double inclusive_share(const struct growth *growth, uint32_t function)
{
    const int64_t *costs = costs_read(&growth->tally->function_inclusive, function);
    return measure_share(growth->measure, growth->tally, costs);
}

/* The functions that nothing else calls, or failing those, the costliest. */
static void add_roots(struct growth *growth)
{
    const struct tally *tally = growth->tally;
    uint32_t column = growth->measure->column, costliest = UNKNOWN;
    AUTO_FREE bool *called = memory_zeroed(tally->functions.count, sizeof *called);
    for (uint32_t id = 0; id < tally->calls.count; id++) {
        const struct call *call = &tally->calls.at[id];
        if (call->caller != UNKNOWN && call->caller != call->callee &&
            (costs_read(&tally->call_costs, id)[column] ||
             costs_read(&tally->call_counts, id)[tally->columns.at[column].part]))
            called[call->callee] = true;
    }
    double sum = 0;
    for (uint32_t function = 0; function < tally->functions.count; function++) {
        double share = inclusive_share(growth, function);
        if (share > inclusive_share(growth, costliest))
            costliest = function;
        if (!called[function] && share > 0) {
            add_branch(growth, 0, function, share);
            sum += share;
        }
    }
    if (sum == 0)
        add_branch(growth, 0, costliest, inclusive_share(growth, costliest));
    for (uint32_t i = 1; sum > 1 && i < growth->branches.count; i++)
        growth->branches.at[i].share /= sum;
}

static bool is_on_path(const struct growth *growth, uint32_t branch, uint32_t function)
{
    for (; branch; branch = growth->branches.at[branch].parent)
        if (growth->branches.at[branch].function == function)
            return true;
    return false;
}

static void add_callees(struct growth *growth, uint32_t id, struct neighbours callees)
{
    struct branch branch = growth->branches.at[id];
    const struct tally *tally = growth->tally;
    double sum = 0;
    ARRAY_EACH (callee, callees)
        if (callee->function != branch.function)
            sum += MAX(measure_share(growth->measure, tally, callee->costs), 0);
    double whole = MAX(sum, inclusive_share(growth, branch.function));
    for (uint32_t i = 0; whole > 0 && i < callees.count; i++) {
        double share =
            branch.share * measure_share(growth->measure, tally, callees.at[i].costs) / whole;
        if (share >= growth->least_share && !is_on_path(growth, id, callees.at[i].function))
            add_branch(growth, id, callees.at[i].function, share);
    }
}

static void grow_from_arcs(struct growth *growth, const struct call_graph *graph)
{
    AUTO(arena) arena = {0};
    struct neighbours *callees =
        arena_alloc(&arena, growth->tally->functions.count, sizeof *callees);
    add_roots(growth);
    for (uint32_t id = 1; id < growth->branches.count; id++) {
        struct branch branch = growth->branches.at[id];
        if (branch.share < growth->least_share || branch.function == UNKNOWN)
            continue;
        if (!callees[branch.function].at)
            callees[branch.function] =
                graph_callees(&arena, graph, growth->measure, branch.function);
        if (branch.depth < growth->most_depth)
            add_callees(growth, id, callees[branch.function]);
        else
            growth->cut = growth->cut || callees[branch.function].count;
    }
}

static void mark_start_up(struct growth *growth)
{
    struct branch *branches = growth->branches.at;
    for (uint32_t id = 1; id < growth->branches.count; id++) {
        if (strcmp(branches[id].name, "main") != 0)
            continue;
        for (uint32_t up = branches[id].parent; up && name_is_start_up(branches[up].name);
             up = branches[up].parent)
            branches[up].starts_up = true;
    }
}

struct numbered_branch {
    struct branch branch;
    uint32_t id;
};

static int by_depth_and_name(const void *left, const void *right)
{
    const struct branch *a = left, *b = right;
    if (a->depth != b->depth)
        return ORDER(a->depth, b->depth);
    int order = strcmp(a->name, b->name);
    order = order ? order : ORDER(a->function, b->function);
    return order ? order : ORDER(a->parent, b->parent);
}

static int left_to_right(const void *left, const void *right)
{
    const struct tree_node *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->depth, b->depth);
}

static void lay_out(const struct growth *growth, struct call_tree *tree)
{
    AUTO_FREE ARRAY(struct numbered_branch) kept = {0};
    for (uint32_t id = 1; id < growth->branches.count; id++)
        if (growth->branches.at[id].share >= growth->least_share)
            ARRAY_PUSH(kept, (struct numbered_branch){growth->branches.at[id], id});
    ARRAY_SORT(kept, by_depth_and_name);
    AUTO_FREE double *next_start = memory_zeroed(growth->branches.count, sizeof *next_start);
    AUTO_FREE uint32_t *depths = memory_zeroed(growth->branches.count, sizeof *depths);
    ARRAY_PUSH(tree->nodes, (struct tree_node){.share = 1});
    ARRAY_EACH (each, kept) {
        const struct branch *branch = &each->branch;
        next_start[each->id] = next_start[branch->parent];
        next_start[branch->parent] += branch->share;
        depths[each->id] = depths[branch->parent] + !branch->starts_up;
        if (!branch->starts_up)
            ARRAY_PUSH(tree->nodes, (struct tree_node){branch->function, depths[each->id],
                                                       next_start[each->id], branch->share});
    }
    ARRAY_SORT(tree->nodes, left_to_right);
}

struct call_tree call_tree_of(const struct call_graph *graph, const struct measure *measure,
                              double least_share, uint32_t most_depth)
{
    const struct part *part = tally_part_of(graph->tally, measure->column);
    struct growth growth = {.tally = graph->tally,
                            .measure = measure,
                            .least_share = least_share,
                            .most_depth = most_depth};
    ARRAY_PUSH(growth.branches, (struct branch){.parent = NO_ID, .share = 1});
    struct call_tree tree = {.estimated = !part->profile->stacks.count};
    if (tree.estimated)
        grow_from_arcs(&growth, graph);
    else
        grow_from_stacks(&growth, part);
    mark_start_up(&growth);
    lay_out(&growth, &tree);
    tree.cut = growth.cut;
    free(growth.branches.at);
    return tree;
}
