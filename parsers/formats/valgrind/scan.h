/* scan.h: the numbers in the lines of callgrind and cachegrind files.
 *
 * A cursor points into a line that ends in '\n', so no scan needs a length. These run for every
 * line of files that have millions, which is why they are inline. */
#pragma once

#include "parsers/base/span.h"

#define SCANNER static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

enum scan {
    SCAN_OK,
    SCAN_MALFORMED,
    SCAN_OVERFLOW,
    SCAN_SURPLUS, /* More counts than events. */
    SCAN_OUT_OF_RANGE,
};

static inline const char *scan_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline bool scan_ends_field(char c)
{
    return c == '\n' || is_blank(c);
}

SCANNER enum scan scan_hexadecimal(const char **cursor, uint64_t *value)
{
    const char *start = *cursor, *at = start;
    uint64_t sum = 0;
    for (int digit; (digit = hex_digit(*at)) >= 0; at++) {
        if (sum >> 60)
            return SCAN_OVERFLOW;
        sum = sum << 4 | (uint64_t)digit;
    }
    *cursor = at;
    *value = sum;
    return at == start ? SCAN_MALFORMED : SCAN_OK;
}

/* 4096
 * 0x1000 */
SCANNER enum scan scan_number(const char **cursor, uint64_t *value)
{
    const char *at = *cursor;
    if (!is_digit(*at))
        return SCAN_MALFORMED;
    uint64_t sum = (uint64_t)(*at++ - '0');
    if (LIKELY(*at < '0')) {
        *cursor = at;
        *value = sum;
        return SCAN_OK;
    }
    if (*at == 'x' && !sum) {
        at++;
        enum scan result = scan_hexadecimal(&at, value);
        *cursor = at;
        return result;
    }
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10U, &sum) ||
            __builtin_add_overflow(sum, (uint64_t)(*at - '0'), &sum))
            return SCAN_OVERFLOW;
    *cursor = at;
    *value = sum;
    return SCAN_OK;
}

/* A number that is not negative and fits a signed count. */
SCANNER enum scan scan_amount(const char **cursor, int64_t *amount)
{
    uint64_t value = 0;
    enum scan result = scan_number(cursor, &value);
    *amount = (int64_t)value;
    return value > INT64_MAX ? SCAN_OVERFLOW : result;
}

/* One column of a position: "41", "+3", "-71" or "*". `value` comes in as the base. */
SCANNER enum scan scan_coordinate(const char **cursor, uint64_t *value)
{
    char sign = **cursor;
    if (sign == '*') {
        ++*cursor;
        return SCAN_OK;
    }
    if (sign != '+' && sign != '-')
        return scan_number(cursor, value);
    ++*cursor;
    uint64_t step = 0;
    enum scan result = scan_number(cursor, &step);
    *value += sign == '+' ? step : 0 - step;
    return result;
}

SCANNER enum scan scan_next_coordinate(const char **cursor, uint64_t *value)
{
    if (!LIKELY(**cursor == ' ') && !is_blank(**cursor))
        return SCAN_MALFORMED;
    if (!LIKELY(*++*cursor > ' '))
        *cursor = scan_blanks(*cursor);
    return scan_coordinate(cursor, value);
}

/* 100 1 . -40
 * Adds the counts to the first of `width` sums, and leaves the cursor at the line's end. */
SCANNER enum scan scan_counts(const char **cursor, int64_t *sums, uint32_t width)
{
    const char *at = *cursor;
    const int64_t *end = sums + width;
    /* Most counts have one digit. */
    for (; *at == ' '; at += 2, sums++) {
        unsigned digit = (unsigned char)at[1] - (unsigned)'0';
        if (!LIKELY(digit <= 9 && at[2] < '0' && sums != end))
            break;
        if (__builtin_add_overflow(*sums, (int64_t)digit, sums))
            return SCAN_OVERFLOW;
    }
    for (; *at != '\n'; sums++) {
        if (!LIKELY(*at == ' ') && !is_blank(*at))
            return SCAN_MALFORMED;
        at++;
        int64_t count = 0;
        enum scan result = SCAN_OK;
        if (LIKELY(is_digit(*at))) {
            result = scan_amount(&at, &count);
        } else if (*(at = scan_blanks(at)) == '\n') {
            break;
        } else if (*at == '.') {
            at++;
        } else {
            bool negative = *at == '-';
            at += negative;
            result = scan_amount(&at, &count);
            count = negative && !result ? -count : count;
        }
        if (result)
            return result;
        if (sums == end)
            return SCAN_SURPLUS;
        if (__builtin_add_overflow(*sums, count, sums))
            return SCAN_OVERFLOW;
    }
    *cursor = at;
    return SCAN_OK;
}
