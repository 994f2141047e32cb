#include "parsers/model/labels.h"

#include "parsers/model/builder.h"

enum {
    FIRST_STEP_NS = 1000000,
    MOST_SLOTS = 500,
    /* With so many rows, memory matters more than a fine timeline. */
    MANY_ROWS = 1 << 20,
    MOST_SLOTS_FOR_MANY = 50,
};

/* 1, 5, 10, 50 ms and so on: each divides the next, and the times that people type. */
static uint64_t next_step(uint64_t step)
{
    uint64_t digit = step;
    while (digit % 10 == 0)
        digit /= 10;
    return step * (digit == 1 ? 5 : 2);
}

/* No time is rounded across an end of the window, and those outside it are all alike. */
static uint64_t rounded(const struct profile *profile, uint64_t time)
{
    struct time_window window = profile->labelling.window;
    if (time < window.from)
        return 0;
    if (window.to && time >= window.to)
        return window.to;
    return MAX(time - time % profile->time_step, window.from);
}

/* Nothing overflows, as the rows add up to the stacks. */
static void coarsen(struct profile *profile, uint64_t step)
{
    struct profile old = *profile;
    profile->time_step = step;
    profile->label_sets = (__typeof__(old.label_sets)){0};
    profile->labelled = (__typeof__(old.labelled)){0};
    profile->labelled_costs = (struct costs){.width = old.labelled_costs.width};
    profile->index.label_sets = profile->index.labelled = (struct index){0};
    AUTO_FREE struct id_list sets = {0};
    ARRAY_EACH (labels, old.label_sets) {
        labels->time = rounded(profile, labels->time);
        ARRAY_PUSH(sets, build_labels(profile, *labels));
    }
    for (uint32_t id = 0; sets.at && id < old.labelled.count; id++) {
        struct labelled row = {old.labelled.at[id].stack, sets.at[old.labelled.at[id].labels]};
        build_labelled(profile, row, costs_read(&old.labelled_costs, id));
    }
    free(old.label_sets.at);
    free(old.labelled.at);
    costs_free(&old.labelled_costs);
    index_free(&old.index.label_sets);
    index_free(&old.index.labelled);
}

void labels_start(struct profile *profile, uint64_t clock)
{
    profile->time_step = FIRST_STEP_NS;
    profile->clock_at_start = clock;
}

static uint64_t slot_of(struct profile *profile, uint64_t clock)
{
    struct time_window window = profile->labelling.window;
    if (!profile->time_step)
        labels_start(profile, clock);
    uint64_t time = MIN(clock - MIN(clock, profile->clock_at_start), (uint64_t)INT64_MAX);
    uint64_t most = profile->labelled.count < MANY_ROWS ? MOST_SLOTS : MOST_SLOTS_FOR_MANY;
    uint64_t step = profile->time_step;
    while (labels_in_window(window, time) && (time - window.from) / step >= most)
        step = next_step(step);
    if (step != profile->time_step)
        coarsen(profile, step);
    return rounded(profile, time);
}

bool labels_add(struct profile *profile, const uint32_t *frames, uint32_t depth,
                struct labels labels, const int64_t *costs)
{
    labels.time = labels.time == LABELS_NO_TIME ? 0 : slot_of(profile, labels.time);
    struct labelled row = {.stack = depth ? *frames : UNKNOWN,
                           .labels = build_labels(profile, labels)};
    if (profile->stacks.count)
        row.stack = build_stack_id(profile, frames, depth);
    return build_labelled(profile, row, costs);
}
