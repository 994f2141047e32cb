#include "annotate/analysis/query/timeline.h"

enum {
    SAMPLES_PER_PERIOD = 8, /* With fewer, chance would draw the picture. */
};
#define NS_PER_SECOND 1e9

static void divide(struct timeline *timeline, const struct thread_costs *costs, uint32_t most)
{
    const struct profile *profile = costs->part->profile;
    uint64_t step = profile->time_step, last = 0;
    timeline->start = UINT64_MAX;
    ARRAY_EACH (row, profile->labelled) {
        uint64_t time = profile->label_sets.at[row->labels].time;
        timeline->start = MIN(timeline->start, time - time % step);
        last = MAX(last, time);
    }
    double samples;
    if (tally_samples(costs->tally, costs->tally->totals, costs->measure->column, &samples))
        most = (uint32_t)MAX(MIN(samples / SAMPLES_PER_PERIOD, most), 1);
    uint64_t steps = (last - timeline->start) / step + 1;
    timeline->width = (steps + most - 1) / most * step;
    timeline->periods = timeline_period(timeline, last) + 1;
}

struct timeline timeline_of(const struct thread_costs *costs, uint32_t most)
{
    const struct profile *profile = costs->part->profile;
    struct timeline timeline = {.periods = 1};
    if (profile->time_step && costs->ranked.count)
        divide(&timeline, costs, most);
    AUTO(index) index = {0};
    for (uint32_t row = 0; row < profile->labelled.count; row++) {
        uint32_t labels = profile->labelled.at[row].labels;
        double count = (double)thread_costs_count(costs, row);
        if (count <= 0)
            continue;
        struct timeline_cell key = {costs->threads.of_labels[labels],
                                    timeline_period(&timeline, profile->label_sets.at[labels].time),
                                    0};
        uint32_t cell =
            ARRAY_INTERN(timeline.cells, &index, offsetof(struct timeline_cell, count), key);
        timeline.cells.at[cell].count += count;
        timeline.full = MAX(timeline.full, timeline.cells.at[cell].count);
    }
    double seconds = event_seconds_per(costs->measure->unit) *
                     decimal_to_double((struct decimal){1, costs->measure->scale});
    if (seconds > 0 && timeline.width)
        timeline.full = (double)timeline.width / NS_PER_SECOND / seconds;
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->cells.at);
}
