/* A space is a treap of boundaries: each node's owner has the addresses up to the next node's. */
#include "parsers/formats/perf_data/spaces.h"

#include "parsers/base/index.h"

enum side {
    LOWER,
    HIGHER,
};

struct space_node {
    uint64_t start;
    uint32_t owner, priority;
    uint32_t children[2]; /* By side. */
};

/* Where the next node of a tree that is built from the top goes. */
struct growth {
    uint32_t root, parent;
    enum side side;
};

static uint32_t add_node(struct spaces *spaces, struct space_node node)
{
    if (!spaces->nodes.count)
        ARRAY_PUSH(spaces->nodes, (struct space_node){0});
    ARRAY_PUSH(spaces->nodes, node);
    return spaces->nodes.count - 1;
}

static void attach(struct spaces *spaces, struct growth *growth, uint32_t node, enum side next)
{
    if (growth->parent)
        spaces->nodes.at[growth->parent].children[growth->side] = node;
    else
        growth->root = node;
    growth->parent = node;
    growth->side = next;
}

/* The nodes on one side of the address. All that are on its inner edge are new copies. */
static uint32_t part_of(struct spaces *spaces, uint32_t tree, enum side side, uint64_t address)
{
    struct growth growth = {0};
    while (tree) {
        struct space_node node = spaces->nodes.at[tree];
        bool is_kept = side == LOWER ? node.start < address : node.start > address;
        if (is_kept)
            attach(spaces, &growth, add_node(spaces, node), !side);
        tree = node.children[is_kept ? !side : side];
    }
    attach(spaces, &growth, 0, side);
    return growth.root;
}

/* Changes the nodes on the edges that face each other, which no other space may have. */
static uint32_t join(struct spaces *spaces, uint32_t lower, uint32_t higher)
{
    struct growth growth = {0};
    while (lower && higher) {
        bool lower_leads = spaces->nodes.at[lower].priority > spaces->nodes.at[higher].priority;
        uint32_t *leader = lower_leads ? &lower : &higher;
        attach(spaces, &growth, *leader, lower_leads ? HIGHER : LOWER);
        *leader = spaces->nodes.at[*leader].children[growth.side];
    }
    attach(spaces, &growth, lower ? lower : higher, LOWER);
    return growth.root;
}

static uint32_t boundary(struct spaces *spaces, uint64_t start, uint32_t owner)
{
    uint32_t priority = index_hash(&spaces->nodes.count, sizeof spaces->nodes.count);
    return add_node(spaces, (struct space_node){start, owner, .priority = priority});
}

uint32_t spaces_map(struct spaces *spaces, uint32_t space, uint64_t start, uint64_t end,
                    uint32_t owner)
{
    if (start >= end)
        return space;
    uint32_t tree = part_of(spaces, space, LOWER, start);
    tree = join(spaces, tree, boundary(spaces, start, owner));
    tree = join(spaces, tree, boundary(spaces, end, spaces_owner(spaces, space, end)));
    return join(spaces, tree, part_of(spaces, space, HIGHER, end));
}

uint32_t spaces_owner(const struct spaces *spaces, uint32_t space, uint64_t address)
{
    uint32_t owner = NO_ID;
    while (space) {
        const struct space_node *node = &spaces->nodes.at[space];
        owner = node->start <= address ? node->owner : owner;
        space = node->children[node->start <= address];
    }
    return owner;
}

void spaces_free(struct spaces *spaces)
{
    free(spaces->nodes.at);
}
