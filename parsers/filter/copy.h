/* copy.h: the profile that a filter is making. Records are carried over as they get cost, so what
 * is left out leaves no empty row. */
#pragma once

#include "parsers/model/mapping.h"

/* A new profile, `to`, with all that `from` says of the run as a whole, its sources, and no cost.
 */
struct mapping copy_begin(const struct profile *from);
/* Releases the mapping, and returns its profile; or NULL, having freed that too, unless `ok`. */
struct profile *copy_end(struct mapping *copy, bool ok);

/* Adds each stack under the frames in `to` that `frames_of` gives it, unless that is false. With
 * `label_sets`, only the cost under the marked sets is added. False on overflow. */
bool copy_stacks(struct mapping *copy, const bool *label_sets,
                 bool (*frames_of)(void *context, const uint32_t *stack, uint32_t depth,
                                   struct id_list *frames),
                 void *context);

/* Whether copy_stacks can copy all of the profile. Labelled self costs count as stacks. */
static inline bool copy_has_stacks(const struct profile *profile)
{
    return profile->stacks.count || (profile->labelled.count && !profile->arcs.count);
}
