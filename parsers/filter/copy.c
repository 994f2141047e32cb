#include "parsers/filter/copy.h"

#include "parsers/model/builder.h"
#include "parsers/model/labels.h"

static void copy_events(struct profile *to, const struct profile *from)
{
    ARRAY_EACH (event, from->events) {
        uint32_t id = build_event(to, span_of(event->name), event->kind);
        struct event copy = *event;
        copy.name = to->events.at[id].name;
        copy.unit = build_text(to, span_of(event->unit));
        copy.total = 0;
        copy.magnitude = 0;
        to->events.at[id] = copy;
    }
    ARRAY_EACH (counter, from->counters) {
        struct counter *copy =
            build_counter(to, counter->run, span_of(counter->name), span_of(counter->unit));
        struct counter named = *copy;
        *copy = *counter;
        copy->name = named.name;
        copy->unit = named.unit;
    }
}

struct mapping copy_begin(const struct profile *from)
{
    struct profile *to = profile_new(from->producer, from->detail, from->origin);
    to->recorded_at = from->recorded_at;
    to->saved = from->saved;
    to->merged = true;
    to->inclusive_is_estimated = from->inclusive_is_estimated;
    to->time_step = from->time_step;
    copy_events(to, from);
    ARRAY_EACH (doubt, from->doubts)
        build_doubt(to, *doubt);
    ARRAY_EACH (fact, from->facts)
        build_fact(to, fact->run, span_of(fact->key), span_of(fact->value));
    ARRAY_EACH (snapshot, from->snapshots)
        ARRAY_PUSH(to->snapshots, *snapshot);
    struct mapping copy = mapping_between(to, from);
    /* A diff shows edits to files that have no cost too. */
    for (uint32_t id = 1; id < from->files.count; id++)
        if (from->files.at[id].state == SOURCE_FOUND)
            mapping_file(&copy, id);
    return copy;
}

/* Those of the instructions and jumps whose code is still there. */
static bool copy_code(struct mapping *copy)
{
    ARRAY_EACH (instruction, copy->from->instructions)
        if (copy->objects[instruction->object])
            build_instruction(copy->to, copy->objects[instruction->object], instruction->address,
                              span_of(instruction->text));
    ARRAY_EACH (original, copy->from->jumps) {
        struct jump jump = *original;
        jump.site = copy->locations[jump.site];
        if (jump.site != UNKNOWN && !build_jump(copy->to, jump))
            return false;
    }
    return true;
}

struct profile *copy_end(struct mapping *copy, bool ok)
{
    ok = ok && copy_code(copy);
    mapping_free(copy);
    if (!ok)
        profile_free(copy->to);
    return ok ? copy->to : NULL;
}

static bool copy_row(struct mapping *copy, const struct id_list *frames, uint32_t labels,
                     const int64_t *costs)
{
    struct profile *to = copy->to;
    struct labelled row = {.stack = frames->count ? *frames->at : UNKNOWN};
    bool flat = !copy->from->stacks.count;
    if (!(flat ? build_self(to, row.stack, costs)
               : build_stack(to, frames->at, frames->count, costs)))
        return false;
    if (!copy->from->labelled.count)
        return true;
    if (!flat)
        row.stack = build_stack_id(to, frames->at, frames->count);
    row.labels = build_labels(to, copy->from->label_sets.at[labels]);
    return build_labelled(to, row, costs);
}

bool copy_stacks(struct mapping *copy, const bool *label_sets,
                 bool (*frames_of)(void *context, const uint32_t *stack, uint32_t depth,
                                   struct id_list *frames),
                 void *context)
{
    const struct profile *from = copy->from;
    bool labelled = from->labelled.count > 0, ok = true;
    AUTO_FREE struct id_list frames = {0};
    for (uint32_t i = 0; ok && i < (labelled ? from->labelled.count : from->stacks.count); i++) {
        struct labelled row = labelled ? from->labelled.at[i] : (struct labelled){.stack = i};
        const int64_t *costs = costs_read(labelled ? &from->labelled_costs : &from->stack_costs, i);
        uint32_t depth;
        const uint32_t *stack = labels_frames(from, &row, &depth);
        frames.count = 0;
        if ((!label_sets || label_sets[row.labels]) && frames_of(context, stack, depth, &frames))
            ok = copy_row(copy, &frames, row.labels, costs);
    }
    return ok;
}
