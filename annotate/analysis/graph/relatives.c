#include "annotate/analysis/graph/relatives.h"

#include "annotate/analysis/graph/relative_tree.h"

#include <math.h>

/* What a relative's cost counts for with each level, when not all fit. */
static const double NEARNESS = 0.7;

struct choice {
    uint32_t id, parent;
    double weight;
    uint64_t size;
    int64_t calls;
    const char *name;
};

static int by_size(const struct choice *a, const struct choice *b)
{
    if (a->size != b->size)
        return ORDER(b->size, a->size);
    if (a->calls != b->calls)
        return ORDER(b->calls, a->calls);
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->id, b->id);
}

static int by_weight(const void *left, const void *right)
{
    const struct choice *a = left, *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : by_size(a, b);
}

static int by_parent(const void *left, const void *right)
{
    const struct choice *a = left, *b = right;
    return a->parent != b->parent ? ORDER(a->parent, b->parent) : by_size(a, b);
}

struct layout {
    const struct relative_tree *tree;
    /* One for each node but the first. In the end, the children of each node in turn. */
    struct choice *choices;
    uint32_t *first_child; /* By node, and one more. */
    bool *kept;
    struct relatives rows;
};

/* No node weighs as much as its parent, so those that are kept hang together. */
static void choose(struct layout *layout, const struct tally *tally, uint32_t limit)
{
    const struct relative_tree *tree = layout->tree;
    uint32_t count = tree->nodes.count - 1;
    for (uint32_t id = 1; id < tree->nodes.count; id++) {
        const struct relative_node *node = &tree->nodes.at[id];
        uint64_t size = decimal_magnitude(node->cost);
        double weight = (double)size + 1;
        if (node->parent)
            weight = MIN(weight * pow(NEARNESS, node->level),
                         layout->choices[node->parent - 1].weight * NEARNESS);
        layout->choices[id - 1] = (struct choice){
            id, node->parent, weight, size, node->calls, tally->functions.at[node->function].name};
    }
    qsort(layout->choices, count, sizeof *layout->choices, by_weight);
    for (uint32_t i = 0; i < count; i++) {
        layout->kept[layout->choices[i].id] = !limit || i < limit;
        layout->first_child[layout->choices[i].parent + 1]++;
    }
    for (uint32_t id = 0; id < tree->nodes.count; id++)
        layout->first_child[id + 1] += layout->first_child[id];
    qsort(layout->choices, count, sizeof *layout->choices, by_parent);
}

static struct relative row_of(const struct relative_tree *tree, const struct relative_node *node)
{
    return (struct relative){
        .function = node->function,
        .line = node->line,
        .level = node->level,
        .parent_function = tree->nodes.at[node->parent].function,
        .cost = node->cost,
        .calls = node->calls,
        .inlined = node->inlined,
        .estimated = node->estimated,
        .recursive = node->recursive,
    };
}

/* It recurses once for each level. A sum stands only beside a sibling. */
static void add_children(struct layout *layout, uint32_t parent) /* NOLINT(misc-no-recursion) */
{
    const struct relative_tree *tree = layout->tree;
    struct relative rest = {0};
    uint32_t first = layout->first_child[parent], end = layout->first_child[parent + 1];
    for (uint32_t i = first; i < end; i++) {
        uint32_t id = layout->choices[i].id;
        const struct relative_node *node = &tree->nodes.at[id];
        if (layout->kept[id]) {
            ARRAY_PUSH(layout->rows, row_of(tree, node));
            add_children(layout, id);
            continue;
        }
        rest.left_out++;
        rest.level = node->level;
        rest.cost = decimal_saturating_add(rest.cost, node->cost);
        rest.estimated |= node->estimated || (tree->has_recursion && rest.left_out > 1);
    }
    rest.cost = MIN(rest.cost, MAX(tree->nodes.at[parent].cost, 0));
    if (rest.left_out && rest.left_out < end - first)
        ARRAY_PUSH(layout->rows, rest);
}

struct relatives relatives_of(const struct call_graph *graph, struct relatives_query query)
{
    AUTO(relative_tree) tree = relative_tree_of(graph, query);
    struct layout layout = {
        .tree = &tree,
        .choices = memory_zeroed(tree.nodes.count, sizeof(struct choice)),
        .first_child = memory_zeroed(tree.nodes.count + 1U, sizeof(uint32_t)),
        .kept = memory_zeroed(tree.nodes.count, sizeof(bool)),
    };
    choose(&layout, graph->tally, query.limit);
    add_children(&layout, 0);
    free(layout.choices);
    free(layout.first_child);
    free(layout.kept);
    return layout.rows;
}
