/* perf_seen.h: numbers distinct lines from 0, without keeping them. All zeroes is an empty set.
 *
 * Comparing a line with a stored copy costs two more cache misses than all the rest of reading it,
 * so lines are told apart by 96 bits of hash. Among a billion distinct lines, the chance that any
 * two agree is below one in a hundred billion. */
#pragma once

#include "parsers/base/index.h"
#include "parsers/base/span.h"

struct fingerprint {
    uint64_t low;
    uint32_t high;
};

struct seen_slot {
    uint64_t low;
    uint32_t high, id_plus_one;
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
    for (uint32_t position = print.high; seen->slots; position++) {
        const struct seen_slot *slot = &seen->slots[position & seen->mask];
        if (!slot->id_plus_one || (slot->low == print.low && slot->high == print.high))
            return slot->id_plus_one - 1;
    }
    return NO_ID;
}

/* For a line that is new. Returns its number. */
uint32_t perf_seen_add(struct perf_seen *seen, struct fingerprint print);
void perf_seen_free(struct perf_seen *seen);
