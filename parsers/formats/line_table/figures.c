#include "parsers/formats/line_table/figures.h"

#include "parsers/base/memory.h"

#include <stdio.h>

enum {
    MOST_DIGITS = 64,
    GROUP_SIZE = 3,
};

static const struct suffix {
    const char *text;
    enum figure_unit unit;
    int exponent;
} suffixes[] = {
    {"", FIGURE_PLAIN, 0},        {"%", FIGURE_PERCENT, 0},   {"s", FIGURE_SECONDS, 0},
    {"sec", FIGURE_SECONDS, 0},   {"с", FIGURE_SECONDS, 0},   {"ms", FIGURE_SECONDS, -3},
    {"msec", FIGURE_SECONDS, -3}, {"мс", FIGURE_SECONDS, -3}, {"us", FIGURE_SECONDS, -6},
    {"usec", FIGURE_SECONDS, -6}, {"µs", FIGURE_SECONDS, -6}, {"μs", FIGURE_SECONDS, -6},
    {"мкс", FIGURE_SECONDS, -6},  {"ns", FIGURE_SECONDS, -9}, {"nsec", FIGURE_SECONDS, -9},
    {"k", FIGURE_PLAIN, 3},       {"K", FIGURE_PLAIN, 3},     {"M", FIGURE_PLAIN, 6},
    {"G", FIGURE_PLAIN, 9},
};

static const struct suffix *find_suffix(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_is(text, suffixes[i].text))
            return &suffixes[i];
    return NULL;
}

bool figure_is_unit(struct span word)
{
    return word.size && find_suffix(word);
}

bool figure_is_absent(struct span cell)
{
    static const char *const signs[] = {"", "-", "--", ".", "–", "—", "n/a", "na", "null"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_is_ignoring_case(cell, signs[i]))
            return true;
    return false;
}

static size_t take_digits(struct span *text)
{
    size_t count = 0;
    while (count < text->size && is_digit(text->at[count]))
        count++;
    *text = span_from(*text, count);
    return count;
}

/* Takes a mark that has a digit after it. Those that can only group digits all give a space. */
static char take_mark(struct span *text)
{
    static const char *const marks[] = {
        ".", ",", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "’"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct span rest = *text;
        if (span_take(&rest, marks[i]) && rest.size && is_digit(*rest.at)) {
            *text = rest;
            return *marks[MIN(i, 2)];
        }
    }
    return 0;
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

/* Groups are threes, or twos before the last three as in India. */
static bool take_number(struct span *text, struct figure *figure)
{
    bool leading_zero = span_starts(*text, "0");
    size_t leading = take_digits(text), size = 0, size_before = GROUP_SIZE;
    bool may_group = leading && leading <= GROUP_SIZE && !leading_zero;
    char first = take_mark(text), last = first;
    if (!first)
        return leading;
    size = take_digits(text);
    int marks = 1;
    for (char mark; (mark = take_mark(text)); marks++) {
        if (last != first || !may_group || size < 2 || size > GROUP_SIZE)
            return false;
        last = mark;
        size_before = size;
        size = take_digits(text);
    }
    if (last != first) {
        figure->decimal_mark = last;
        return last != ' ' && size_before == GROUP_SIZE;
    }
    bool groups = may_group && size == GROUP_SIZE;
    if (first == ' ')
        return groups;
    if (marks > 1)
        figure->decimal_mark = other_mark(first);
    else if (groups)
        figure->doubtful_mark = first;
    else
        figure->decimal_mark = first;
    return groups || marks == 1;
}

/* Spreadsheets write large counts as 1.2E+09. */
static int take_exponent(struct span *text)
{
    struct span rest = *text;
    if (!span_take(&rest, "e") && !span_take(&rest, "E"))
        return 0;
    bool negative = !span_take(&rest, "+") && span_take(&rest, "-");
    uint64_t size;
    if (!span_to_unsigned(rest, &size) || size > MOST_DIGITS)
        return 0;
    *text = span_from(rest, rest.size);
    return negative ? -(int)size : (int)size;
}

bool figure_parse(struct span cell, struct figure *figure)
{
    *figure = (struct figure){0};
    struct span rest = cell;
    span_take(&rest, "-");
    if (!take_number(&rest, figure))
        return false;
    figure->digits = span_between(cell.at, rest.at);
    figure->exponent = take_exponent(&rest);
    if (figure->exponent && figure->doubtful_mark) {
        figure->decimal_mark = figure->doubtful_mark;
        figure->doubtful_mark = 0;
    }
    const struct suffix *suffix = find_suffix(span_trim_left(rest));
    if (!suffix || figure->digits.size > MOST_DIGITS)
        return false;
    figure->unit = suffix->unit;
    figure->exponent += suffix->exponent;
    return true;
}

bool figure_value(const struct figure *figure, char decimal_mark, struct decimal *value)
{
    char plain[2 * MOST_DIGITS];
    size_t size = 0;
    if (figure->decimal_mark)
        decimal_mark = figure->decimal_mark;
    for (size_t i = 0; i < figure->digits.size; i++) {
        char c = figure->digits.at[i];
        if (c == decimal_mark)
            plain[size++] = '.';
        else if (is_digit(c) || c == '-')
            plain[size++] = c;
    }
    snprintf(plain + size, sizeof plain - size, "e%d", figure->exponent);
    return decimal_parse(span_of(plain), value);
}
