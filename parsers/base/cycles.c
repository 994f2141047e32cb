/* Tarjan's algorithm, with an explicit stack. */
#include "parsers/base/cycles.h"

#include "parsers/base/array.h"
#include "parsers/base/index.h"

struct node {
    uint32_t next_edge;  /* The first of its edges not yet followed, or NO_ID. */
    uint32_t order, low; /* 0 until it is reached. */
};

struct search {
    const struct edge *edges;
    uint32_t *following_edge; /* By edge: the next one from the same node. */
    struct node *nodes;
    uint32_t *components;
    uint32_t reached, component_count;
    struct id_list path, unplaced;
};

static void enter(struct search *search, uint32_t node)
{
    search->nodes[node].order = search->nodes[node].low = ++search->reached;
    ARRAY_PUSH(search->path, node);
    ARRAY_PUSH(search->unplaced, node);
}

static void leave(struct search *search)
{
    uint32_t id = search->path.at[--search->path.count];
    const struct node *node = &search->nodes[id];
    if (node->low == node->order) {
        while (search->components[id] == NO_ID)
            search->components[search->unplaced.at[--search->unplaced.count]] =
                search->component_count;
        search->component_count++;
    } else {
        struct node *parent = &search->nodes[search->path.at[search->path.count - 1]];
        parent->low = MIN(parent->low, node->low);
    }
}

static void search_from(struct search *search, uint32_t root)
{
    enter(search, root);
    while (search->path.count) {
        struct node *node = &search->nodes[search->path.at[search->path.count - 1]];
        if (node->next_edge == NO_ID) {
            leave(search);
            continue;
        }
        uint32_t target = search->edges[node->next_edge].to;
        node->next_edge = search->following_edge[node->next_edge];
        if (!search->nodes[target].order)
            enter(search, target);
        else if (search->components[target] == NO_ID)
            node->low = MIN(node->low, search->nodes[target].order);
    }
}

uint32_t *cycles_find(uint32_t node_count, const struct edge *edges, uint32_t edge_count)
{
    struct search search = {
        .edges = edges,
        .following_edge = memory_zeroed(edge_count, sizeof(uint32_t)),
        .nodes = memory_zeroed(node_count, sizeof(struct node)),
        .components = memory_zeroed(node_count, sizeof(uint32_t)),
    };
    for (uint32_t node = 0; node < node_count; node++)
        search.nodes[node].next_edge = search.components[node] = NO_ID;
    for (uint32_t edge = edge_count; edge-- > 0;) {
        struct node *from = &search.nodes[edges[edge].from];
        search.following_edge[edge] = from->next_edge;
        from->next_edge = edge;
    }
    for (uint32_t node = 0; node < node_count; node++)
        if (!search.nodes[node].order)
            search_from(&search, node);
    free(search.following_edge);
    free(search.nodes);
    free(search.path.at);
    free(search.unplaced.at);
    return search.components;
}
