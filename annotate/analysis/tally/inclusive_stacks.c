#include "annotate/analysis/tally/inclusive_stacks.h"

#include "annotate/analysis/tally/calls.h"
#include "annotate/analysis/tally/inclusive_arcs.h"
#include "annotate/host/parallel.h"

/* A table of inclusive cost, and for each row the last stack that was added to it. */
struct target {
    struct costs *table;
    struct id_list last_stack;
};

/* A location in the tally's terms, worked out once, as stacks name it many times. */
struct frame {
    uint32_t function, inlined_at, line, file, object;
    uint32_t last_callee, last_call; /* Most sites call only one function. */
    bool last_was_inlined;
};

struct walk {
    struct tally *tally;
    struct call_index *call_index;
    const struct part *part;
    struct frame *frames;
    struct target functions, lines, files, objects, calls;
    uint32_t stack; /* From 1. */
    const int64_t *costs;
};

static struct walk start_walk(struct tally *tally, struct call_index *calls,
                              const struct part *part)
{
    const struct profile *profile = part->profile;
    struct frame *frames = memory_zeroed(profile->locations.count, sizeof *frames);
    for (uint32_t id = 0; id < profile->locations.count; id++)
        frames[id] = (struct frame){
            .function = part->functions[profile->locations.at[id].function],
            .inlined_at = profile->locations.at[id].inlined_at,
            .line = tally_has(tally, TALLY_LINES) ? part_line(tally, part, id) : UNKNOWN,
            .file = part_file(tally, part, id),
            .object = part_object(tally, part, id),
            .last_callee = NO_ID,
        };
    return (struct walk){
        .tally = tally,
        .call_index = calls,
        .part = part,
        .frames = frames,
        .functions = {.table = &tally->function_inclusive},
        .lines = {.table = &tally->line_inclusive},
        .files = {.table = &tally->file_inclusive},
        .objects = {.table = &tally->object_inclusive},
        .calls = {.table = &tally->call_costs},
    };
}

static void end_walk(struct walk *walk)
{
    free(walk->frames);
    struct target *targets[] = {&walk->functions, &walk->lines, &walk->files, &walk->objects,
                                &walk->calls};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        free(targets[i]->last_stack.at);
}

/* True the first time that the current stack meets the row. */
static inline bool first_visit(const struct walk *walk, struct target *target, uint32_t row)
{
    while (target->last_stack.count <= row)
        ARRAY_PUSH(target->last_stack, 0);
    bool first = target->last_stack.at[row] != walk->stack;
    target->last_stack.at[row] = walk->stack;
    return first;
}

static inline void credit(const struct walk *walk, struct target *target, uint32_t row)
{
    if (first_visit(walk, target, row))
        tally_add_counts(tally_part_row(walk->part, target->table, row), walk->costs,
                         walk->part->profile->events.count);
}

static void credit_call(struct walk *walk, uint32_t site, uint32_t callee, bool inlined)
{
    struct tally *tally = walk->tally;
    struct frame *frame = &walk->frames[site];
    if (inlined && tally_has(tally, TALLY_LINES))
        tally->lines.at[frame->line].inlines = true;
    if (!tally_has(tally, TALLY_CALLS))
        return;
    if (frame->last_callee != callee || frame->last_was_inlined != inlined) {
        frame->last_was_inlined = inlined;
        frame->last_callee = callee;
        frame->last_call = calls_row(tally, walk->call_index, walk->part, site, callee, inlined);
    }
    credit(walk, &walk->calls, frame->last_call);
}

static void credit_places(struct walk *walk, const uint32_t *locations, uint32_t depth)
{
    bool lines = tally_has(walk->tally, TALLY_LINES), groups = tally_has(walk->tally, TALLY_GROUPS);
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t id = locations[i];
        do {
            const struct frame *frame = &walk->frames[id];
            credit(walk, &walk->functions, frame->function);
            if (lines)
                credit(walk, &walk->lines, frame->line);
            if (groups) {
                credit(walk, &walk->files, frame->file);
                credit(walk, &walk->objects, frame->object);
            }
            id = frame->inlined_at;
        } while (id != UNKNOWN);
    }
}

static void credit_calls(struct walk *walk, const uint32_t *locations, uint32_t depth)
{
    uint32_t callee = NO_ID;
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t id = locations[i];
        do {
            if (callee != NO_ID)
                credit_call(walk, id, callee, id != locations[i]);
            callee = walk->frames[id].function;
            id = walk->frames[id].inlined_at;
        } while (id != UNKNOWN);
    }
}

/* Places and calls have separate tables, so each task takes one of the two. */
static bool walk_stacks(void *context, uint32_t task)
{
    struct walk walk = *(const struct walk *)context;
    const struct profile *profile = walk.part->profile;
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        struct stack stack = profile->stacks.at[id];
        /* The frames of the next stack lie all over memory, so they are fetched meanwhile. */
        struct stack next = profile->stacks.at[MIN(id + 1, profile->stacks.count - 1)];
        for (uint32_t i = 0; i < next.depth; i++)
            __builtin_prefetch(&walk.frames[profile->frames.at[next.first + i]]);
        walk.stack++;
        walk.costs = costs_read(&profile->stack_costs, id);
        if (task == 0)
            credit_places(&walk, profile->frames.at + stack.first, stack.depth);
        else
            credit_calls(&walk, profile->frames.at + stack.first, stack.depth);
    }
    walk.frames = NULL;
    end_walk(&walk);
    return true;
}

void inclusive_from_stacks(struct tally *tally, struct call_index *calls, const struct part *part)
{
    struct walk walk = start_walk(tally, calls, part);
    parallel_for(tally_has(tally, TALLY_LINES) ? 2 : 1, MAX(tally->study->jobs, 1U), walk_stacks,
                 &walk);
    end_walk(&walk);
}

/* The real function has this cost already, and so has the function that was called, which may be
 * inlined here too. `callee` is UNKNOWN for self cost. */
static void walk_chain(struct walk *walk, uint32_t id, uint32_t callee, const int64_t *costs)
{
    if (walk->frames[id].inlined_at == UNKNOWN)
        return;
    walk->stack++;
    walk->costs = costs;
    first_visit(walk, &walk->functions, part_real_function(walk->part, id));
    first_visit(walk, &walk->functions, walk->part->functions[callee]);
    for (const struct frame *frame = &walk->frames[id]; frame->inlined_at != UNKNOWN;
         frame = &walk->frames[frame->inlined_at]) {
        credit(walk, &walk->functions, frame->function);
        credit_call(walk, frame->inlined_at, frame->function, true);
    }
}

/* A recursive call's cost is counted again by the activations inside it. So what is left out is
 * either those calls, or else all but the outermost activations. */
static void walk_chains(struct walk *walk, const bool *recursive_arcs)
{
    const struct profile *profile = walk->part->profile;
    for (uint32_t id = 0; id < profile->self.rows; id++)
        if (recursive_arcs || !part_is_reentered(profile, id))
            walk_chain(walk, id, UNKNOWN, costs_read(&profile->self, id));
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
        uint32_t site = profile->arcs.at[id].site;
        if (recursive_arcs ? !recursive_arcs[id] : !part_is_reentered(profile, site))
            walk_chain(walk, site, profile->arcs.at[id].callee,
                       costs_read(&profile->arc_costs, id));
    }
}

static void add_greater(const struct part *part, struct costs *sum, struct costs bounds[2])
{
    for (uint32_t row = 0; row < MAX(bounds[0].rows, bounds[1].rows); row++) {
        int64_t *costs = tally_part_row(part, sum, row);
        const int64_t *one = tally_part_row(part, &bounds[0], row);
        const int64_t *other = tally_part_row(part, &bounds[1], row);
        for (uint32_t i = 0; i < part->profile->events.count; i++)
            costs[i] = decimal_saturating_add(costs[i], MAX(one[i], other[i]));
    }
    costs_free(&bounds[0]);
    costs_free(&bounds[1]);
}

void inclusive_from_inlining(struct tally *tally, struct call_index *calls, const struct part *part)
{
    if (!part->has_inlining)
        return;
    struct walk walk = start_walk(tally, calls, part);
    struct target *targets[] = {&walk.functions, &walk.calls};
    struct costs *sums[] = {walk.functions.table, walk.calls.table};
    struct costs bounds[COUNT_OF(targets)][2];
    bool *recursive_arcs = inclusive_recursive_arcs(tally, part);
    for (int bound = 0; bound < 2; bound++) {
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            bounds[i][bound] = (struct costs){.width = tally->columns.count};
            targets[i]->table = &bounds[i][bound];
        }
        walk_chains(&walk, bound ? recursive_arcs : NULL);
    }
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        add_greater(part, sums[i], bounds[i]);
    free(recursive_arcs);
    end_walk(&walk);
}
