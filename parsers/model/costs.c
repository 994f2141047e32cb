#include "parsers/model/costs.h"

#include "parsers/base/array.h"

#include <string.h>

const int64_t costs_zero_row[LIMIT_EVENTS] = {0};

void costs_extend(struct costs *costs, uint32_t rows)
{
    size_t row_bytes = costs->width * sizeof *costs->at;
    if (rows > costs->capacity || !costs->at) {
        costs->capacity = MAX(rows, array_next_capacity(costs->capacity));
        costs->at = memory_resize(costs->at, costs->capacity, row_bytes);
    }
    memset(costs->at + (size_t)costs->rows * costs->width, 0, (rows - costs->rows) * row_bytes);
    costs->rows = rows;
}

void costs_widen(struct costs *costs, uint32_t width)
{
    struct costs wider = {.width = width};
    costs_extend(&wider, costs->rows);
    for (uint32_t row = 0; row < costs->rows; row++)
        memcpy(costs_write(&wider, row), costs_read(costs, row), costs->width * sizeof *costs->at);
    free(costs->at);
    *costs = wider;
}

void costs_free(struct costs *costs)
{
    free(costs->at);
    *costs = (struct costs){0};
}
