#include "parsers/base/index.h"

#include "parsers/base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The analyser cannot follow the library's inline code, so it sees the declarations alone. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint32_t index_hash(const void *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits(bytes, size);
}

static void place(struct index *index, struct index_slot slot)
{
    uint32_t position = slot.hash;
    while (index->slots[position & index->mask].id_plus_one)
        position++;
    index->slots[position & index->mask] = slot;
}

static void grow(struct index *index)
{
    struct index old = *index;
    if (old.mask > UINT32_MAX / 2)
        memory_exhausted();
    index->mask = old.slots ? old.mask * 2 + 1 : 15;
    index->slots = memory_zeroed((size_t)index->mask + 1, sizeof *index->slots);
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].id_plus_one)
            place(index, old.slots[i]);
    free(old.slots);
}

void index_add(struct index *index, uint32_t hash, uint32_t id)
{
    if (!index->slots || index->count > index->mask / 2)
        grow(index);
    place(index, (struct index_slot){hash, id + 1});
    index->count++;
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}

static uint32_t find_hashed(const struct index *index, struct keyed_records records,
                            const void *key, uint32_t hash)
{
    struct index_search search = index_search(index, hash);
    for (uint32_t id; index_next(&search, &id);)
        if (!memcmp((const char *)records.at + id * records.record_size, key, records.key_size))
            return id;
    return NO_ID;
}

uint32_t index_find(const struct index *index, struct keyed_records records, const void *key)
{
    return find_hashed(index, records, key, index_hash(key, records.key_size));
}

uint32_t index_intern(struct index *index, struct keyed_records records, const void *key)
{
    uint32_t hash = index_hash(key, records.key_size);
    uint32_t id = find_hashed(index, records, key, hash);
    if (id != NO_ID)
        return id;
    index_add(index, hash, records.count);
    return records.count;
}
