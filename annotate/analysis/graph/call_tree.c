#include "annotate/analysis/graph/call_tree.h"

#include "annotate/analysis/graph/arc_paths.h"
#include "annotate/symbols/names/spelling.h"

enum {
    MOST_DEPTH = 120,
    /* One sample of a deep recursion would make screens of blank space. So slivers end at this
     * depth, or so many rows below the last wide frame. */
    SLIVER_DEPTH = 23,
    SLIVER_OVERHANG = 6,
};

static const double LEAST_SHARE = 0.001, SLIVER = 0.02, LEAST_OTHERS = 0.0001;

struct branch {
    const char *name;
    uint32_t path, depth;
    double share;
    double start, used; /* `used` is what its children and its own cost take up. */
    bool drawn;
    bool starts_up; /* It only leads to main, so its callees take its row. */
};

/* A branch for each path. The caller frees the array. */
static struct branch *branches_of(const struct tally *tally, const struct paths *paths,
                                  double whole)
{
    struct branch *branches = memory_zeroed(paths->all.count, sizeof *branches);
    for (uint32_t id = paths->all.count; id-- > 1;) {
        const struct path *path = &paths->all.at[id];
        branches[id].path = id;
        branches[id].name =
            path->function == PATHS_OTHERS ? "" : tally->functions.at[path->function].name;
        branches[id].share += path->self / whole;
        branches[path->parent].share += branches[id].share;
    }
    branches[0] = (struct branch){.name = "", .share = 1};
    return branches;
}

static void mark_start_up(const struct paths *paths, struct branch *branches)
{
    for (uint32_t id = 1; id < paths->all.count; id++) {
        if (strcmp(branches[id].name, "main") != 0)
            continue;
        for (uint32_t up = paths->all.at[id].parent; up && name_is_start_up(branches[up].name);
             up = paths->all.at[up].parent)
            branches[up].starts_up = true;
    }
}

/* Returns whether depth kept any out. */
static bool choose(const struct paths *paths, struct branch *branches, uint32_t most_nodes)
{
    uint32_t sliver_depth = SLIVER_DEPTH;
    for (uint32_t id = 1; id < paths->all.count; id++) {
        struct branch *branch = &branches[id];
        branch->depth = branches[paths->all.at[id].parent].depth + !branch->starts_up;
        if (branch->share >= SLIVER)
            sliver_depth = MAX(sliver_depth, branch->depth + SLIVER_OVERHANG);
    }
    for (unsigned times = 1;; times *= 2) {
        uint32_t count = 0;
        bool cut = false;
        for (uint32_t id = 0; id < paths->all.count; id++) {
            struct branch *branch = &branches[id];
            /* The first row is the inverted tree's whole point, and does not count. */
            bool wide = branch->share >= LEAST_SHARE * (branch->depth > 1 ? times : 1) - 1e-12 &&
                        paths->all.at[id].function != PATHS_OTHERS;
            branch->drawn = wide && branch->depth <= MIN(sliver_depth, MOST_DEPTH);
            cut = cut || (wide && !branch->drawn);
            count += branch->drawn && branch->depth > 1;
        }
        if (count <= most_nodes)
            return cut;
    }
}

static int by_depth_and_name(const void *left, const void *right)
{
    const struct branch *a = *(struct branch *const *)left, *b = *(struct branch *const *)right;
    if (a->depth != b->depth)
        return ORDER(a->depth, b->depth);
    /* Start-up frames have their parent's depth, and must be placed after it. */
    if (a->starts_up || b->starts_up)
        return a->starts_up != b->starts_up ? ORDER(a->starts_up, b->starts_up)
                                            : ORDER(a->path, b->path);
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->path, b->path);
}

static int left_to_right(const void *left, const void *right)
{
    const struct tree_node *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->depth, b->depth);
}

static struct call_tree lay_out(const struct paths *paths, struct branch *branches, double whole,
                                uint32_t most_nodes)
{
    struct call_tree tree = {.cut = choose(paths, branches, most_nodes)};
    AUTO_FREE ARRAY(struct branch *) drawn = {0};
    for (uint32_t id = 0; id < paths->all.count; id++)
        if (branches[id].drawn)
            ARRAY_PUSH(drawn, &branches[id]);
    ARRAY_SORT(drawn, by_depth_and_name);
    for (uint32_t i = 1; i < drawn.count; i++) {
        struct branch *parent = &branches[paths->all.at[drawn.at[i]->path].parent];
        drawn.at[i]->start = parent->start + parent->used;
        parent->used += drawn.at[i]->share;
    }
    ARRAY_EACH (each, drawn) {
        const struct branch *branch = *each;
        const struct path *path = &paths->all.at[branch->path];
        double others = branch->share - branch->used - path->self / whole;
        if (branch->starts_up)
            continue;
        ARRAY_PUSH(tree.nodes,
                   (struct tree_node){path->function, branch->depth, branch->start, branch->share});
        if (others >= LEAST_OTHERS)
            ARRAY_PUSH(tree.nodes, (struct tree_node){PATHS_OTHERS, branch->depth + 1,
                                                      branch->start + branch->used, others});
    }
    ARRAY_SORT(tree.nodes, left_to_right);
    return tree;
}

/* Cost on its way up a path, and down the inverted one. */
struct climber {
    uint32_t path, inverted;
    double cost;
};

/* Level by level, so that a path is followed only for as long as it could be drawn. Cost that is
 * not followed to the end goes to PATHS_OTHERS. */
static struct paths invert(const struct paths *paths, const struct branch *branches, double whole)
{
    struct paths inverted = paths_new();
    AUTO_FREE ARRAY(struct climber) climbers = {0};
    AUTO_FREE ARRAY(double) sums = {0};
    for (uint32_t id = 1; id < paths->all.count; id++)
        if (paths->all.at[id].self > 0 && paths->all.at[id].function != PATHS_OTHERS)
            ARRAY_PUSH(climbers, (struct climber){id, 0, paths->all.at[id].self});
    for (uint32_t depth = 1; climbers.count; depth++) {
        ARRAY_EACH (climber, climbers) {
            const struct path *path = &paths->all.at[climber->path];
            climber->inverted = paths_child(&inverted, climber->inverted, path->function);
            climber->path = path->parent;
            while (sums.count < inverted.all.count)
                ARRAY_PUSH(sums, 0);
            sums.at[climber->inverted] += climber->cost;
        }
        uint32_t kept = 0;
        ARRAY_EACH (climber, climbers) {
            bool at_top = !climber->path || branches[climber->path].starts_up;
            if (!at_top && depth <= MOST_DEPTH &&
                sums.at[climber->inverted] >= whole * LEAST_SHARE / 2) {
                climbers.at[kept++] = *climber;
                continue;
            }
            uint32_t end = at_top ? climber->inverted
                                  : paths_child(&inverted, climber->inverted, PATHS_OTHERS);
            inverted.all.at[end].self += climber->cost;
        }
        climbers.count = kept;
    }
    ARRAY_EACH (path, paths->untraced) {
        uint32_t end =
            paths_child(&inverted, paths_child(&inverted, 0, path->function), PATHS_OTHERS);
        inverted.all.at[end].self += path->self;
    }
    return inverted;
}

struct call_trees call_trees_of(const struct tally *tally, const struct measure *measure,
                                uint32_t most_nodes)
{
    const struct part *part = tally_part_of(tally, measure->column);
    struct call_trees trees = {.estimated = !part->profile->stacks.count};
    AUTO(paths) paths =
        trees.estimated ? paths_from_arcs(tally, measure) : paths_from_stacks(part, measure);
    double whole = 0;
    ARRAY_EACH (path, paths.all)
        whole += path->self;
    whole = MAX(whole, (double)measure_count(measure, tally->totals));

    AUTO_FREE struct branch *branches = branches_of(tally, &paths, whole);
    mark_start_up(&paths, branches);
    trees.down = lay_out(&paths, branches, whole, most_nodes);
    AUTO(paths) inverted = invert(&paths, branches, whole);
    AUTO_FREE struct branch *inverted_branches = branches_of(tally, &inverted, whole);
    trees.inverted = lay_out(&inverted, inverted_branches, whole, most_nodes);
    return trees;
}

void call_trees_free(struct call_trees *trees)
{
    free(trees->down.nodes.at);
    free(trees->inverted.nodes.at);
    *trees = (struct call_trees){0};
}
