/* decimal.h: exact decimal numbers, and arithmetic that notices overflow. */
#pragma once

#include "parsers/base/span.h"

enum {
    DECIMAL_MAX_SCALE = 9,
    DECIMAL_TEXT_SIZE = 32,
};

/* `units` divided by ten to the power of `scale`. */
struct decimal {
    int64_t units;
    int scale;
};

/* Reads "-12.50" and "1.5e6": no grouping, and a point as the mark. Digits past the ninth decimal
 * are rounded. False if the text is anything else or does not fit in 64 bits. */
bool decimal_parse(struct span text, struct decimal *number);

/* The units of `number` at a scale no smaller than its own. False on overflow. */
bool decimal_units_at(struct decimal number, int scale, int64_t *units);
bool decimal_add(struct decimal *sum, struct decimal term); /* False on overflow. */

double decimal_to_double(struct decimal number);

/* Plain digits without trailing zeroes, as in "3.5". The result points into `text`. */
struct span decimal_format(struct decimal number, char text[DECIMAL_TEXT_SIZE]);

/* The part of `whole` that lies between two points on a scale from 0 to `all`. The parts of a
 * partition add up to exactly `whole`. */
int64_t decimal_share(int64_t whole, uint64_t from, uint64_t to, uint64_t all);

/* For upper bounds that are capped afterwards. Never for a figure that is shown as it is. */
static inline int64_t decimal_saturating_add(int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b < 0 ? -INT64_MAX : INT64_MAX;
    return sum;
}

static inline uint64_t decimal_magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}
