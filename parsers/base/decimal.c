#include "parsers/base/decimal.h"

#include <math.h>

#include "parsers/base/memory.h"

enum {
    MAX_EXPONENT = 400,
};

static bool append_digit(int64_t *units, int digit)
{
    return !__builtin_mul_overflow(*units, 10, units) &&
           !__builtin_add_overflow(*units, digit, units);
}

static bool take_sign(struct span *text)
{
    return !span_take(text, "+") && span_take(text, "-");
}

static struct span take_digits(struct span *text)
{
    size_t size = 0;
    while (size < text->size && is_digit(text->at[size]))
        size++;
    struct span digits = span_head(*text, size);
    *text = span_from(*text, size);
    return digits;
}

static bool parse_exponent(struct span text, long *exponent)
{
    *exponent = 0;
    if (!text.size)
        return true;
    if (!span_take(&text, "e") && !span_take(&text, "E"))
        return false;
    bool negative = take_sign(&text);
    uint64_t size;
    if (!span_to_unsigned(text, &size) || size > MAX_EXPONENT)
        return false;
    *exponent = negative ? -(long)size : (long)size;
    return true;
}

/* Digit `at` of the two runs written together, with zeroes beyond either end. */
static int digit_at(struct span whole, struct span fraction, long at)
{
    if (at < 0 || (size_t)at >= whole.size + fraction.size)
        return 0;
    return ((size_t)at < whole.size ? whole.at[at] : fraction.at[(size_t)at - whole.size]) - '0';
}

bool decimal_parse(struct span text, struct decimal *number)
{
    bool negative = take_sign(&text);
    struct span whole = take_digits(&text);
    struct span fraction = span_take(&text, ".") ? take_digits(&text) : SPAN("");
    long exponent;
    if (whole.size + fraction.size == 0 || !parse_exponent(text, &exponent))
        return false;
    while (span_take_suffix(&fraction, "0"))
        continue;

    long scale = MIN(MAX((long)fraction.size - exponent, 0), DECIMAL_MAX_SCALE);
    long digit_count = (long)whole.size + exponent + scale;
    int64_t units = 0;
    for (long at = 0; at < digit_count; at++)
        if (!append_digit(&units, digit_at(whole, fraction, at)))
            return false;
    if (digit_at(whole, fraction, digit_count) >= 5 && __builtin_add_overflow(units, 1, &units))
        return false;
    *number = (struct decimal){negative ? -units : units, (int)scale};
    return true;
}

bool decimal_units_at(struct decimal number, int scale, int64_t *units)
{
    for (; number.scale < scale; number.scale++)
        if (!append_digit(&number.units, 0))
            return false;
    *units = number.units;
    return true;
}

bool decimal_add(struct decimal *sum, struct decimal term)
{
    int scale = MAX(sum->scale, term.scale);
    int64_t a, b;
    if (!decimal_units_at(*sum, scale, &a) || !decimal_units_at(term, scale, &b) ||
        __builtin_add_overflow(a, b, &a))
        return false;
    *sum = (struct decimal){a, scale};
    return true;
}

double decimal_to_double(struct decimal number)
{
    double divisor = 1;
    for (int i = 0; i < number.scale; i++)
        divisor *= 10;
    return (double)number.units / divisor;
}

struct span decimal_format(struct decimal number, char text[DECIMAL_TEXT_SIZE])
{
    uint64_t rest = decimal_magnitude(number.units);
    int scale = number.scale;
    for (; scale > 0 && rest % 10 == 0; scale--)
        rest /= 10;
    char *end = text + DECIMAL_TEXT_SIZE - 1;
    char *start = end;
    *end = '\0';
    for (int written = 0; rest || written <= scale; written++, rest /= 10) {
        if (written && written == scale)
            *--start = '.';
        *--start = (char)('0' + rest % 10);
    }
    if (number.units < 0)
        *--start = '-';
    return span_between(start, end);
}

static int64_t share_up_to(int64_t whole, uint64_t point, uint64_t all)
{
    long double share = (long double)whole * point / (all ? all : 1);
    return point >= all || fabsl(share) >= fabsl((long double)whole) ? whole : llroundl(share);
}

int64_t decimal_share(int64_t whole, uint64_t from, uint64_t to, uint64_t all)
{
    return share_up_to(whole, to, all) - share_up_to(whole, from, all);
}
