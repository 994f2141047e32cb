/* array.h: typed, growing arrays. All zeroes is an empty array; free(array.at) releases one.
 * A push may move the elements, so hold indexes across it, not pointers. */
#pragma once

#include "parsers/base/memory.h"

#include <stdint.h>
#include <stdlib.h>

#define ARRAY_TYPE(name, type)                                                                     \
    struct name {                                                                                  \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        uint32_t count, capacity;                                                                  \
    }
#define ARRAY(type) ARRAY_TYPE(, type)

#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        if ((array).count == (array).capacity || !(array).at) {                                    \
            (array).capacity = array_next_capacity((array).capacity);                              \
            (array).at = memory_resize((array).at, (array).capacity, sizeof *(array).at);          \
        }                                                                                          \
        (array).at[(array).count] = (__VA_ARGS__);                                                 \
        (array).count++;                                                                           \
    } while (0)

/* Declares `element`, a pointer to each element in turn. */
#define ARRAY_EACH(element, array)                                                                 \
    for (__typeof__ (&*(array).at)(element) = (array).at;                                          \
         (element) && (element) < (array).at + (array).count; (element)++)

#define ARRAY_SORT(array, compare)                                                                 \
    do {                                                                                           \
        if ((array).count > 1)                                                                     \
            qsort((array).at, (array).count, sizeof *(array).at, compare);                         \
    } while (0)

ARRAY_TYPE(id_list, uint32_t);
ARRAY_TYPE(string_list, const char *);

static inline uint32_t array_next_capacity(uint32_t capacity)
{
    if (capacity > UINT32_MAX / 2)
        memory_exhausted();
    return capacity ? capacity * 2 : 8;
}
