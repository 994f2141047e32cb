/* keep.h: a profile with only some of its cost. Does no I/O. */
#pragma once

#include "parsers/model/profile.h"

/* Each array may be NULL, and then leaves nothing out. */
struct keep {
    const bool *focus;      /* By function: only the cost under one of these stays. */
    const bool *ignore;     /* By function: the cost under any of these goes. */
    const bool *label_sets; /* Only the cost with one of these stays. */
};

/* The profile must have stacks, or else arcs with costs and no `label_sets`. From arcs, each
 * function is taken to cost the same under all of its callers, and `estimated` is set if that
 * mattered. In either case a focus on some functions and ignoring them add up to the whole.
 *
 * The caller frees the result, which is NULL if a sum overflows. */
struct profile *filter_keep(const struct profile *profile, struct keep keep, bool *estimated);
