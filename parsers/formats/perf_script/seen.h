/* seen.h: numbers distinct lines from 0, without keeping them. All zeroes is an empty set.
 *
 * Comparing a line with a stored copy costs more, in cache misses, than all the rest of reading it,
 * so lines are told apart by their size and 64 bits of hash. Among a million distinct lines of one
 * size, the chance that any two agree is one in thirty million. */
#pragma once

#include "parsers/base/index.h"
#include "parsers/base/span.h"

struct fingerprint {
    uint64_t hash;
    uint32_t size;
};

struct seen_slot {
    uint64_t hash;
    uint32_t size, id_plus_one;
};

struct perf_seen {
    struct seen_slot *slots;
    uint32_t count, mask;
};

/* Also starts to fetch the line's slot: take several before looking any of them up. */
struct fingerprint perf_seen_fingerprint(const struct perf_seen *seen, struct span line);

/* The line's number, or NO_ID. */
static inline uint32_t perf_seen_find(const struct perf_seen *seen, struct fingerprint print)
{
    for (uint32_t position = (uint32_t)print.hash; seen->slots; position++) {
        const struct seen_slot *slot = &seen->slots[position & seen->mask];
        if (!slot->id_plus_one || (slot->hash == print.hash && slot->size == print.size))
            return slot->id_plus_one - 1;
    }
    return NO_ID;
}

/* For a line that is new. Returns its number. */
uint32_t perf_seen_add(struct perf_seen *seen, struct fingerprint print);
void perf_seen_free(struct perf_seen *seen);
