#include "annotate/analysis/tally/part_set.h"

bool part_set_has(const struct part_set *set, uint32_t part)
{
    while (set && set->part != part)
        set = set->rest;
    return set != NULL;
}

const struct part_set *part_set_with(struct arena *arena, const struct part_set *set, uint32_t part)
{
    if (part_set_has(set, part))
        return set;
    struct part_set *larger = arena_alloc(arena, 1, sizeof *larger);
    *larger = (struct part_set){part, set};
    return larger;
}

int64_t part_set_bits(const struct part_set *set)
{
    int64_t bits = 0;
    for (; set; set = set->rest)
        bits |= set->part < 63 ? INT64_C(1) << set->part : 0;
    return bits;
}
