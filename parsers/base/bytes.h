/* bytes.h: numbers in binary data. */
#pragma once

#include "parsers/base/span.h"

/* Removes an unsigned number of up to 8 bytes from the front, or as much of it as is there. */
static inline uint64_t bytes_take_number(struct span *data, size_t size, bool big_endian)
{
    struct span bytes = span_head(*data, size);
    *data = span_from(*data, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | (uint8_t)bytes.at[big_endian ? i : bytes.size - 1 - i];
    return number;
}
