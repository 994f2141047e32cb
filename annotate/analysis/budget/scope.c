#include "annotate/analysis/budget/scope.h"

#include "annotate/symbols/names/patterns.h"

static const struct pattern_names *names_of(struct scope_names *known,
                                            const struct profile *profile)
{
    ARRAY_EACH (each, known->profiles)
        if (each->profile == profile)
            return each->names;
    struct pattern_names *names =
        arena_alloc(&known->arena, profile->functions.count, sizeof *names);
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.at[id];
        names[id] =
            pattern_names_of(&known->arena, function->name, profile->files.at[function->file].path);
    }
    ARRAY_PUSH(known->profiles, (struct profile_names){profile, names});
    return names;
}

void scope_names_free(struct scope_names *known)
{
    free(known->profiles.at);
    arena_free(&known->arena);
}

const bool *scope_functions(struct scope_names *known, const struct profile *profile,
                            const char *glob, struct arena *arena)
{
    const struct pattern_names *names = names_of(known, profile);
    bool *functions = arena_alloc(arena, profile->functions.count, sizeof *functions);
    bool any = false;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        functions[id] = pattern_matches_names(&names[id], glob);
        any |= functions[id];
    }
    return any ? functions : NULL;
}

static bool lies_in(const struct profile *profile, uint32_t location, const bool *functions)
{
    for (; location != UNKNOWN; location = profile->locations.at[location].inlined_at)
        if (functions[profile->locations.at[location].function])
            return true;
    return false;
}

static void add_stacks(const struct profile *profile, const bool *functions, int64_t *sum)
{
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        const struct stack *stack = &profile->stacks.at[id];
        uint32_t depth = 0;
        while (depth < stack->depth &&
               !lies_in(profile, profile->frames.at[stack->first + depth], functions))
            depth++;
        if (depth < stack->depth)
            tally_add_counts(sum, costs_read(&profile->stack_costs, id), profile->events.count);
    }
}

static void add_own_and_calls_out(const struct profile *profile, const bool *functions,
                                  int64_t *sum)
{
    for (uint32_t id = 0; id < profile->self.rows; id++)
        if (lies_in(profile, id, functions))
            tally_add_counts(sum, costs_read(&profile->self, id), profile->events.count);
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        if (lies_in(profile, arc->site, functions) && !functions[arc->callee])
            tally_add_counts(sum, costs_read(&profile->arc_costs, id), profile->events.count);
    }
}

/* Returns how many of the tally's functions were added. */
static uint32_t add_each_alone(const struct tally *tally, const struct part *part,
                               const bool *functions, int64_t *sum)
{
    AUTO_FREE bool *added = memory_zeroed(tally->functions.count, sizeof *added);
    uint32_t count = 0;
    for (uint32_t id = 0; id < part->profile->functions.count; id++) {
        uint32_t row = part->functions[id];
        if (!functions[id] || added[row] || row >= tally->function_inclusive.rows)
            continue;
        added[row] = true;
        count++;
        tally_add_counts(sum, costs_read(&tally->function_inclusive, row) + part->first_column,
                         part->profile->events.count);
    }
    return count;
}

const int64_t *scope_inclusive(const struct tally *tally, const struct part *part,
                               const bool *functions, struct arena *arena)
{
    const struct profile *profile = part->profile;
    int64_t *sum = arena_alloc(arena, profile->events.count, sizeof *sum);
    if (profile->stacks.count) {
        add_stacks(profile, functions, sum);
    } else if (add_each_alone(tally, part, functions, sum) > 1) {
        int64_t *together = arena_alloc(arena, profile->events.count, sizeof *together);
        add_own_and_calls_out(profile, functions, together);
        for (uint32_t i = 0; i < profile->events.count; i++)
            sum[i] = MIN(sum[i], together[i]);
    }
    for (uint32_t i = 0; i < profile->events.count; i++) {
        int64_t most = (int64_t)profile->events.at[i].magnitude;
        sum[i] = MAX(MIN(sum[i], most), -most);
    }
    return sum;
}

/* The calls from each function, as lists linked through `next`. Ids are those of the comparison. */
struct link {
    uint32_t callee, next;
};

struct callees {
    uint32_t *first;
    ARRAY(struct link) links;
};

static void add_call(struct callees *callees, uint32_t caller, uint32_t callee)
{
    if (callee == NO_ID)
        return;
    ARRAY_PUSH(callees->links, (struct link){callee, callees->first[caller]});
    callees->first[caller] = callees->links.count;
}

const bool *scope_reach(const struct comparison *comparison, const bool *functions,
                        struct arena *arena)
{
    const struct profile *profile = comparison->metric->side[SIDE_NEW].profile;
    const uint32_t *ids = comparison->ids[SIDE_NEW].function;
    struct callees callees = {.first =
                                  memory_zeroed(comparison->functions.count, sizeof(uint32_t))};
    ARRAY_EACH (arc, profile->arcs)
        add_call(&callees, ids[profile_outermost(profile, arc->site)->function], ids[arc->callee]);

    bool *reached = arena_alloc(arena, comparison->functions.count, sizeof *reached);
    AUTO_FREE struct id_list pending = {0};
    for (uint32_t id = 0; id < profile->locations.count; id++)
        if (lies_in(profile, id, functions))
            ARRAY_PUSH(pending, ids[profile_outermost(profile, id)->function]);
    ARRAY_EACH (stack, profile->stacks) {
        bool inside = false;
        for (uint32_t depth = stack->depth; depth-- > 0;) {
            uint32_t frame = profile->frames.at[stack->first + depth];
            inside = inside || lies_in(profile, frame, functions);
            reached[ids[profile_outermost(profile, frame)->function]] |= inside;
        }
    }
    while (pending.count) {
        uint32_t function = pending.at[--pending.count];
        reached[function] = true;
        for (uint32_t link = callees.first[function]; link && callees.links.at;
             link = callees.links.at[link - 1].next)
            ARRAY_PUSH(pending, callees.links.at[link - 1].callee);
        callees.first[function] = 0;
    }
    free(callees.first);
    free(callees.links.at);
    return reached;
}

const bool *scope_compared(const struct comparison *comparison, const bool *functions,
                           struct arena *arena)
{
    bool *compared = arena_alloc(arena, comparison->functions.count, sizeof *compared);
    for (uint32_t id = 0; id < comparison_profile(comparison, SIDE_NEW)->functions.count; id++)
        if (functions[id] && comparison->ids[SIDE_NEW].function[id] != NO_ID)
            compared[comparison->ids[SIDE_NEW].function[id]] = true;
    return compared;
}
