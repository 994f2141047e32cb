#include "parsers/text/numerals.h"

#include "parsers/base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_NUMERAL = 64,
    PLAIN_SIZE = LONGEST_NUMERAL + sizeof "e-2147483648",
    GROUP_DIGITS = 3,
    EXPONENT_DIGITS = 3,
};

static size_t take_run(struct span *text)
{
    size_t count = 0;
    while (count < text->size && is_digit(text->at[count]))
        count++;
    *text = span_from(*text, count);
    return count;
}

/* Returns a point or a comma as it is, a space for a separator that can only group, or 0. */
static char take_separator(struct span *text)
{
    static const char *const grouping[] = {
        " ",
        "'",
        "_",
        "\xe2\x80\xaf", /* Narrow no-break space. */
        "\xe2\x80\x89", /* Thin space. */
        "\xe2\x80\x99", /* Apostrophe. */
        "\xc2\xa0",     /* No-break space. */
        "\xa0",         /* The same in Latin-1. */
        "\xd9\xac",     /* Arabic. */
    };
    if (span_take(text, ".") || span_take(text, ","))
        return text->at[-1];
    for (size_t i = 0; i < COUNT_OF(grouping); i++)
        if (span_take(text, grouping[i]))
            return ' ';
    return 0;
}

struct span numeral_take_digits(struct span *text)
{
    const char *start = text->at;
    char previous = 0; /* The first byte of the separator before. */
    for (size_t run = take_run(text); run;) {
        struct span rest = *text;
        char separator = take_separator(&rest);
        bool may_group = separator && run <= GROUP_DIGITS && (!previous || previous == *text->at);
        run = take_run(&rest);
        if (!separator || !run || (separator == ' ' && !(may_group && run == GROUP_DIGITS)))
            break;
        previous = *text->at;
        *text = rest;
    }
    return span_between(start, text->at);
}

/* Groups are threes; or twos before the last three, as in India; or fours, as in China. */
static bool is_last_group(size_t digits, char separator)
{
    return digits == GROUP_DIGITS || (digits == GROUP_DIGITS + 1 && separator == ',');
}

/* 1,11,91,88,959    1.204,50    842 574 350    0.940596 */
static bool find_mark(struct numeral *numeral)
{
    struct span rest = numeral->digits;
    size_t leading = take_run(&rest), run = 0, run_before = 0, count = 0;
    char first = 0, last = 0;
    for (; rest.size; count++) {
        if (count && (last != first || (run != 2 && !is_last_group(run, last))))
            return false;
        last = take_separator(&rest);
        if (!count)
            first = last;
        run_before = run;
        run = take_run(&rest);
    }
    bool may_group = leading && *numeral->digits.at != '0' &&
                     (leading <= GROUP_DIGITS || (count > 1 && is_last_group(leading, first)));
    if (last != first) {
        numeral->mark = last;
        return may_group && is_last_group(run_before, first);
    }
    if (!count || first == ' ')
        return !count || may_group;
    if (count > 1) {
        numeral->mark = first == ',' ? '.' : ',';
        return may_group && is_last_group(run, first);
    }
    *(may_group && run == GROUP_DIGITS ? &numeral->doubtful : &numeral->mark) = first;
    return true;
}

int numeral_take_exponent(struct span *text)
{
    if (!span_starts(*text, "e") && !span_starts(*text, "E") && !span_starts(*text, "D+") &&
        !span_starts(*text, "D-"))
        return 0;
    struct span rest = span_from(*text, 1);
    bool is_negative = !span_take(&rest, "+") && span_take(&rest, "-");
    struct span digits = rest;
    digits.size = take_run(&rest);
    uint64_t size;
    if (digits.size > EXPONENT_DIGITS || !span_to_unsigned(digits, &size))
        return 0;
    *text = rest;
    return is_negative ? -(int)size : (int)size;
}

bool numeral_take(struct span *text, struct numeral *numeral)
{
    struct span rest = *text;
    if (!span_take(&rest, "."))
        span_take(&rest, ",");
    bool has_digits = numeral_take_digits(&rest).size;
    *numeral = (struct numeral){.digits = span_between(text->at, rest.at)};
    if (!has_digits || numeral->digits.size > LONGEST_NUMERAL || !find_mark(numeral))
        return false;
    numeral->exponent = numeral_take_exponent(&rest);
    if (numeral->doubtful && rest.at != span_end(numeral->digits)) {
        numeral->mark = numeral->doubtful;
        numeral->doubtful = 0;
    }
    *text = rest;
    return true;
}

/* Writes "1.50" as "150e-2", and returns that exponent. */
static int write_plain(const struct numeral *numeral, char mark, char plain[PLAIN_SIZE])
{
    size_t size = 0, mark_at = span_find_last(numeral->digits, numeral->mark);
    if (mark && mark == numeral->doubtful)
        mark_at = span_find_last(numeral->digits, mark);
    int exponent = numeral->exponent;
    for (size_t i = 0; i < numeral->digits.size; i++) {
        if (is_digit(numeral->digits.at[i])) {
            plain[size++] = numeral->digits.at[i];
            exponent -= i > mark_at;
        }
    }
    snprintf(plain + size, PLAIN_SIZE - size, "e%d", exponent);
    return exponent;
}

bool numeral_to_decimal(const struct numeral *numeral, char mark, struct decimal *value)
{
    char plain[PLAIN_SIZE];
    int exponent = write_plain(numeral, mark, plain);
    /* Zeroes at the end of the decimals need no room. */
    struct span digits = span_head(span_of(plain), strcspn(plain, "e"));
    while (exponent < 0 && digits.size > 1 && span_take_suffix(&digits, "0"))
        exponent++;
    snprintf(plain + digits.size, PLAIN_SIZE - digits.size, "e%d",
             span_is(digits, "0") ? 0 : exponent);
    return decimal_parse(span_of(plain), value);
}

double numeral_to_double(const struct numeral *numeral, char mark, double *step)
{
    char plain[PLAIN_SIZE];
    *step = pow(10, write_plain(numeral, mark, plain));
    return strtod(plain, NULL);
}

bool numeral_parse_fraction(struct span text, struct decimal *value, char *mark)
{
    struct numeral numeral;
    if (!numeral_take(&text, &numeral) || text.size)
        return false;
    if (mark && (numeral.mark || numeral.doubtful))
        *mark = (char)(numeral.mark ? numeral.mark : numeral.doubtful);
    return numeral_to_decimal(&numeral, numeral.doubtful, value);
}
