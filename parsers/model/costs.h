/* costs.h: rows of counts, one count for each event. Rows that were never written are zero.
 * All zeroes is an empty table. Writing to a new row may move the others. */
#pragma once

#include "parsers/base/limits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct costs {
    int64_t *at;
    uint32_t width, rows, capacity;
};

/* Sets `rows`, which may only grow. New rows are zero. */
void costs_extend(struct costs *costs, uint32_t rows);
/* Sets `width`, which may only grow. New counts are zero. */
void costs_widen(struct costs *costs, uint32_t width);
void costs_free(struct costs *costs);

static inline int64_t *costs_write(struct costs *costs, uint32_t row)
{
    if (row >= costs->rows)
        costs_extend(costs, row + 1);
    return costs->at + (size_t)row * costs->width;
}

extern const int64_t costs_zero_row[LIMIT_EVENTS];

/* For a table at most LIMIT_EVENTS wide, or a row that exists. */
static inline const int64_t *costs_read(const struct costs *costs, uint32_t row)
{
    return row < costs->rows ? costs->at + (size_t)row * costs->width : costs_zero_row;
}

static inline bool costs_any(const int64_t *row, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (row[i])
            return true;
    return false;
}
