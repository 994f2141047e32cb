/* part_set.h: some of a tally's parts, by their places in it. NULL is the empty set. A set never
 * changes, so rows can share one. */
#pragma once

#include "parsers/base/arena.h"

#include <stdint.h>

struct part_set {
    uint32_t part;
    const struct part_set *rest;
};

bool part_set_has(const struct part_set *set, uint32_t part);
/* The result is `set` itself, or lives in the arena. */
const struct part_set *part_set_with(struct arena *arena, const struct part_set *set,
                                     uint32_t part);
/* As template data has it: bit N stands for part N. */
int64_t part_set_bits(const struct part_set *set);
