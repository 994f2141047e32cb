#include "annotate/analysis/graph/paths.h"

struct paths paths_new(void)
{
    struct paths paths = {0};
    ARRAY_PUSH(paths.all, (struct path){.parent = NO_ID, .function = UNKNOWN});
    return paths;
}

void paths_free(struct paths *paths)
{
    free(paths->all.at);
    free(paths->untraced.at);
    index_free(&paths->index);
    *paths = (struct paths){0};
}

uint32_t paths_child(struct paths *paths, uint32_t parent, uint32_t function)
{
    struct path path = {.parent = parent, .function = function};
    return ARRAY_INTERN(paths->all, &paths->index, offsetof(struct path, self), path);
}

uint32_t paths_descend(struct paths *paths, uint32_t parent, struct id_list functions)
{
    while (functions.count)
        parent = paths_child(paths, parent, functions.at[--functions.count]);
    return parent;
}

void paths_list_functions(const struct part *part, uint32_t location, struct id_list *functions)
{
    const struct location *locations = part->profile->locations.at;
    uint32_t inner = NO_ID;
    do {
        /* A compiler may split a function, and inline one part in the other. */
        uint32_t function = part->functions[locations[location].function];
        if (function != inner)
            ARRAY_PUSH(*functions, function);
        inner = function;
        location = locations[location].inlined_at;
    } while (location != UNKNOWN);
}

int64_t paths_cost(const struct part *part, const struct measure *measure, const int64_t *row)
{
    int64_t cost = measure_count_in_part(measure, part, row);
    return MAX(cost, 0);
}

struct paths paths_from_stacks(const struct part *part, const struct measure *measure)
{
    const struct profile *profile = part->profile;
    struct paths paths = paths_new();
    AUTO_FREE struct id_list functions = {0};
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        int64_t cost = paths_cost(part, measure, costs_read(&profile->stack_costs, id));
        if (!cost)
            continue;
        struct stack stack = profile->stacks.at[id];
        functions.count = 0;
        for (uint32_t i = 0; i < stack.depth; i++)
            paths_list_functions(part, profile->frames.at[stack.first + i], &functions);
        uint32_t path = paths_descend(&paths, 0, functions);
        paths.all.at[path].self += (double)cost;
    }
    return paths;
}
