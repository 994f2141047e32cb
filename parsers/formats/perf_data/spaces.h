/* spaces.h: address spaces. None ever changes: a new mapping gives a new space, which shares most
 * of its memory with the old one. So a sample can be placed in the space of its own moment, in any
 * order, and a fork copies nothing. All zeroes is a set that holds only SPACE_EMPTY. */
#pragma once

#include "parsers/base/array.h"

#define SPACE_EMPTY 0U

struct spaces {
    ARRAY(struct space_node) nodes;
};

/* The space in which `owner` has the addresses from `start` up to `end`, and all else is as it was.
 */
uint32_t spaces_map(struct spaces *spaces, uint32_t space, uint64_t start, uint64_t end,
                    uint32_t owner);
/* NO_ID if nothing has the address. */
uint32_t spaces_owner(const struct spaces *spaces, uint32_t space, uint64_t address);

void spaces_free(struct spaces *spaces);
