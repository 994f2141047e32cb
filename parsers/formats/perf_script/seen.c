#include "parsers/formats/perf_script/seen.h"

#include "parsers/base/memory.h"

#include <stdlib.h>

/* The analyser cannot follow the library's inline code, so it sees the declarations alone. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

struct fingerprint perf_seen_fingerprint(const struct perf_seen *seen, struct span line)
{
    struct fingerprint print = {XXH3_64bits(line.at, line.size), (uint32_t)line.size};
    if (seen->slots)
        __builtin_prefetch(&seen->slots[print.hash & seen->mask]);
    return print;
}

static void place(struct perf_seen *seen, struct seen_slot slot)
{
    uint32_t position = (uint32_t)slot.hash;
    while (seen->slots[position & seen->mask].id_plus_one)
        position++;
    seen->slots[position & seen->mask] = slot;
}

static void grow(struct perf_seen *seen)
{
    struct perf_seen old = *seen;
    if (old.mask > UINT32_MAX / 4)
        memory_exhausted();
    seen->mask = old.slots ? old.mask * 2 + 1 : 1023;
    seen->slots = memory_zeroed((size_t)seen->mask + 1, sizeof *seen->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].id_plus_one)
            place(seen, old.slots[i]);
    free(old.slots);
}

uint32_t perf_seen_add(struct perf_seen *seen, struct fingerprint print)
{
    if (!seen->slots || seen->count > seen->mask / 2)
        grow(seen);
    place(seen, (struct seen_slot){print.hash, print.size, ++seen->count});
    return seen->count - 1;
}

void perf_seen_free(struct perf_seen *seen)
{
    free(seen->slots);
}
