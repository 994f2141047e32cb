/* part.h: where the records of one profile went in a tally. */
#pragma once

#include "annotate/analysis/tally/tables.h"
#include "parsers/base/cycles.h"

static inline void part_add_to(struct tally *tally, const struct part *part,
                               const struct part_set **set)
{
    *set = part_set_with(&tally->arena, *set, part->place);
}

static inline uint32_t part_real_function(const struct part *part, uint32_t location)
{
    return part->functions[profile_outermost(part->profile, location)->function];
}

static inline bool part_is_reentered(const struct profile *profile, uint32_t location)
{
    return profile->locations.at[location].flags & LOCATION_REENTERED;
}

/* A function has several sites on a line, one after another, if it inlines it under several names.
 */
static inline bool part_sites_are_alike(const struct site *a, const struct site *b)
{
    return a->function == b->function && a->line == b->line;
}

/* Where a tool names no object, as cachegrind does not, another may know the function's. */
static inline uint32_t part_function_object(const struct tally *tally, const struct part *part,
                                            uint32_t function)
{
    uint32_t object = part->profile->functions.at[function].object;
    return object != UNKNOWN ? part->objects[object]
                             : tally->functions.at[part->functions[function]].object;
}

static inline uint32_t part_object(const struct tally *tally, const struct part *part,
                                   uint32_t location)
{
    return part_function_object(tally, part, profile_outermost(part->profile, location)->function);
}

/* Where a location has no file of its own, it is in its function's. */
static inline uint32_t part_file(const struct tally *tally, const struct part *part,
                                 uint32_t location)
{
    const struct location *record = &part->profile->locations.at[location];
    return record->file != UNKNOWN ? part->files[record->file]
                                   : tally->functions.at[part->functions[record->function]].file;
}

static inline uint32_t part_line(const struct tally *tally, const struct part *part,
                                 uint32_t location)
{
    return tally->sites.at[part->sites[location]].line;
}

static inline bool tally_has(const struct tally *tally, unsigned flag)
{
    return (tally->flags & flag) == flag;
}
