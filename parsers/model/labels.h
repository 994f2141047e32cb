/* labels.h: how a reader says in which thread, and when, a cost arose.
 *
 * A reader enters each sample as usual and then, if `profile->labelling.wanted`, calls labels_add.
 * Times are rounded to a step that grows with the run, so that their number stays bounded. */
#pragma once

#include "parsers/model/profile.h"

#define LABELS_NO_TIME UINT64_MAX

/* For a cost that was just added to the stack with these frames or, in a profile without stacks,
 * to the location `frames[0]`. Every cost of the profile must be labelled, or none.
 *
 * `labels.time` is in ns on any clock, and the first one given is the start of the run; or it is
 * LABELS_NO_TIME. Either text may be NULL, and an id 0. False if a sum overflows. */
bool labels_add(struct profile *profile, const uint32_t *frames, uint32_t depth,
                struct labels labels, const int64_t *costs);
/* Says when the run started, for a reader whose samples do not come in the order of time. */
void labels_start(struct profile *profile, uint64_t clock);

static inline bool labels_in_window(struct time_window window, uint64_t time)
{
    return time >= window.from && (!window.to || time < window.to);
}

/* The locations of a labelled cost, innermost first. They last as long as the row. */
static inline const uint32_t *labels_frames(const struct profile *profile,
                                            const struct labelled *row, uint32_t *depth)
{
    *depth = profile->stacks.count ? profile->stacks.at[row->stack].depth : 1;
    return profile->stacks.count ? profile->frames.at + profile->stacks.at[row->stack].first
                                 : &row->stack;
}
