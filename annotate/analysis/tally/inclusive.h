/* inclusive.h: the steps of tally_new that find inclusive cost and calls, for one part at a time.
 * Recursion counts once. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "parsers/base/cycles.h"

/* The calls found so far, before they are sorted. All zeroes is empty. */
struct call_index {
    struct index index;
};

/* Finds or adds a row of `tally->calls`. `site` is a location of the part. */
uint32_t call_row(struct tally *tally, struct call_index *calls, const struct part *part,
                  uint32_t site, uint32_t callee, bool inlined);
void sort_calls(struct tally *tally, struct call_index *calls);

/* Exact: each stack counts once towards every function, line, file, object and call in it. */
void inclusive_from_stacks(struct tally *tally, struct call_index *calls, const struct part *part);

/* For a part without stacks: what its arcs tell. */
void inclusive_from_arcs(struct tally *tally, struct call_index *calls, const struct part *part);
/* And what its inline chains add to that. */
void inclusive_from_inlining(struct tally *tally, struct call_index *calls,
                             const struct part *part);

/* Each arc as an edge between the tally's real functions. The caller frees the array. */
struct edge *arc_edges(const struct part *part);
/* For each arc, whether its callee can lead back to its caller. The caller frees the array. */
bool *find_recursive_arcs(const struct tally *tally, const struct part *part);

/* Arcs cannot tell whether a call comes back to the line or inlined function that made it, in
 * another function. Marks as estimated each one for which the call graph allows that. */
void mark_overlaps(struct tally *tally, const struct part *part);

static inline uint8_t part_bit(const struct tally *tally, const struct part *part)
{
    return (uint8_t)(1U << (part - tally->parts.at));
}

static inline uint32_t real_function(const struct part *part, uint32_t location)
{
    return part->functions[profile_outermost(part->profile, location)->function];
}

static inline bool is_reentered(const struct profile *profile, uint32_t location)
{
    return profile->locations.at[location].flags & LOCATION_REENTERED;
}

/* Where a tool names no object, as cachegrind does not, another may know the function's. */
static inline uint32_t function_object(const struct tally *tally, const struct part *part,
                                       uint32_t function)
{
    uint32_t object = part->profile->functions.at[function].object;
    return object != UNKNOWN ? part->objects[object]
                             : tally->functions.at[part->functions[function]].object;
}

static inline uint32_t object_of(const struct tally *tally, const struct part *part,
                                 uint32_t location)
{
    return function_object(tally, part, profile_outermost(part->profile, location)->function);
}

/* Where a location has no file of its own, it is in its function's. */
static inline uint32_t file_of(const struct tally *tally, const struct part *part,
                               uint32_t location)
{
    const struct location *record = &part->profile->locations.at[location];
    return record->file != UNKNOWN ? part->files[record->file]
                                   : tally->functions.at[part->functions[record->function]].file;
}

static inline uint32_t line_of(const struct tally *tally, const struct part *part,
                               uint32_t location)
{
    return tally->sites.at[part->sites[location]].line;
}

static inline bool wants(const struct tally *tally, unsigned flag)
{
    return (tally->flags & flag) == flag;
}
