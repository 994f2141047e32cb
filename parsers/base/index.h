/* index.h: a hash index over records that the caller keeps in an array of its own.
 * All zeroes is an empty index. It cannot be walked, so hash order never reaches any output. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_ID UINT32_MAX

struct index_slot {
    uint32_t hash;
    uint32_t id_plus_one;
};

struct index {
    struct index_slot *slots;
    uint32_t count, mask;
};

struct index_search {
    const struct index *index;
    uint32_t hash, position;
};

uint32_t index_hash(const void *bytes, size_t size);

static inline struct index_search index_search(const struct index *index, uint32_t hash)
{
    return (struct index_search){index, hash, hash};
}

/* Yields each id that was added under the hash. The caller compares the records. */
static inline bool index_next(struct index_search *search, uint32_t *id)
{
    while (search->index->slots) {
        struct index_slot slot = search->index->slots[search->position++ & search->index->mask];
        if (!slot.id_plus_one)
            break;
        if (slot.hash == search->hash) {
            *id = slot.id_plus_one - 1;
            return true;
        }
    }
    return false;
}

void index_add(struct index *index, uint32_t hash, uint32_t id);
void index_free(struct index *index);

/* An array whose records start with a key of plain bytes, free of padding. */
struct keyed_records {
    const void *at;
    uint32_t count;
    size_t record_size, key_size;
};

#define KEYED(array, key_size)                                                                     \
    ((struct keyed_records){(array).at, (array).count, sizeof *(array).at, (key_size)})

/* The id of the record with this key, or NO_ID. */
uint32_t index_find(const struct index *index, struct keyed_records records, const void *key);

/* The same, but a new key is entered as id `records.count`, and the caller must then push it. */
uint32_t index_intern(struct index *index, struct keyed_records records, const void *key);

/* The id of a record in an ARRAY, to which it is added if its key is new. */
#define ARRAY_INTERN(array, index, key_size, record)                                               \
    __extension__({                                                                                \
        uint32_t interned = index_intern(index, KEYED(array, key_size), &(record));                \
        if (interned == (array).count || !(array).at)                                              \
            ARRAY_PUSH(array, record);                                                             \
        interned;                                                                                  \
    })
