#include "annotate/analysis/diff/renames.h"

#include "annotate/analysis/diff/cells.h"

struct renamer {
    struct comparison *comparison;
    const struct comparison_cell **left; /* By line: the cell of a function that went. */
    double (*costs)[SIDES];              /* By function. */
    uint32_t *successors;                /* By function that went; or UNKNOWN. */
};

static bool is_only_on(const struct comparison *comparison, const struct comparison_cell *cell,
                       enum side side)
{
    const struct compared_function *function = &comparison->functions.at[cell->function];
    return cell->has_cost[side] &&
           function->status == (side == SIDE_OLD ? CODE_REMOVED : CODE_ADDED) &&
           comparison->files.at[cell->file].matching == LINES_BY_TEXT;
}

static const struct comparison_cell *forerunner(const struct renamer *renamer,
                                                const struct comparison_cell *cell)
{
    return is_only_on(renamer->comparison, cell, SIDE_NEW) ? renamer->left[cell->row[SIDE_NEW]]
                                                           : NULL;
}

static bool follow(struct renamer *renamer, struct cell_run run)
{
    uint32_t before = UNKNOWN, after = run.at->function;
    int64_t largest = 0;
    ARRAY_EACH (cell, run)
        if (forerunner(renamer, cell) && cell->change.cost[SIDE_NEW] > largest) {
            largest = cell->change.cost[SIDE_NEW];
            before = forerunner(renamer, cell)->function;
        }
    if (before == UNKNOWN || renamer->successors[before])
        return false;
    double shared[SIDES] = {0};
    ARRAY_EACH (cell, run) {
        const struct comparison_cell *old = forerunner(renamer, cell);
        if (old && old->function == before) {
            shared[SIDE_OLD] += (double)old->change.cost[SIDE_OLD];
            shared[SIDE_NEW] += (double)cell->change.cost[SIDE_NEW];
        }
    }
    if (shared[SIDE_OLD] <= renamer->costs[before][SIDE_OLD] / 2 ||
        shared[SIDE_NEW] <= renamer->costs[after][SIDE_NEW] / 2)
        return false;
    struct compared_function *functions = renamer->comparison->functions.at;
    renamer->successors[before] = after;
    functions[after].function[SIDE_OLD] = functions[before].function[SIDE_OLD];
    functions[after].former_name = functions[before].name;
    functions[after].status = CODE_CHANGED;
    functions[before].has_cost[SIDE_OLD] = false;
    return true;
}

bool renames_follow(struct comparison *comparison)
{
    AUTO(arena) arena = {0};
    uint32_t count = comparison->functions.count;
    struct renamer renamer = {
        comparison, arena_alloc(&arena, comparison->lines.count, sizeof(struct comparison_cell *)),
        arena_alloc(&arena, count, sizeof *renamer.costs),
        arena_alloc(&arena, count, sizeof *renamer.successors)};
    ARRAY_EACH (cell, comparison->cells) {
        if (is_only_on(comparison, cell, SIDE_OLD))
            renamer.left[cell->row[SIDE_OLD]] = cell;
        for (enum side side = 0; side < SIDES; side++)
            renamer.costs[cell->function][side] += (double)cell->change.cost[side];
    }
    bool any = false;
    for (uint32_t first = 0; first < comparison->cells.count;) {
        struct cell_run run = cell_run_at(comparison, first);
        any |= follow(&renamer, run);
        first += run.count;
    }
    uint32_t *ids = comparison->pool_ids[SIDE_OLD].function;
    for (uint32_t id = 0; id < comparison->pools[SIDE_OLD].all->functions.count; id++)
        if (ids[id] != NO_ID && renamer.successors[ids[id]])
            ids[id] = renamer.successors[ids[id]];
    return any;
}
