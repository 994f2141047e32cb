#include "parsers/base/span.h"

#include <strings.h>

bool span_is_ignoring_case(struct span text, const char *wanted)
{
    return text.size == strlen(wanted) && (!text.size || !strncasecmp(text.at, wanted, text.size));
}

struct span span_trim_left(struct span text)
{
    while (text.size && is_blank(*text.at))
        text = span_from(text, 1);
    return text;
}

struct span span_trim_right(struct span text)
{
    while (text.size && is_blank(text.at[text.size - 1]))
        text.size--;
    return text;
}

struct span span_trim(struct span text)
{
    return span_trim_right(span_trim_left(text));
}

size_t span_find(struct span text, const char *needle)
{
    const char *match = text.size ? memmem(text.at, text.size, needle, strlen(needle)) : NULL;
    return match ? (size_t)(match - text.at) : SPAN_NOT_FOUND;
}

size_t span_find_last(struct span text, char needle)
{
    const char *match = text.size ? memrchr(text.at, needle, text.size) : NULL;
    return match ? (size_t)(match - text.at) : SPAN_NOT_FOUND;
}

bool span_contains(struct span text, const char *needle)
{
    return span_find(text, needle) != SPAN_NOT_FOUND;
}

struct span span_take_word(struct span *text)
{
    struct span rest = span_trim_left(*text);
    size_t size = 0;
    while (size < rest.size && !is_blank(rest.at[size]))
        size++;
    *text = span_from(rest, size);
    return span_head(rest, size);
}

struct span span_take_field(struct span *text, char separator)
{
    const char *match = text->size ? memchr(text->at, separator, text->size) : NULL;
    struct span field = match ? span_between(text->at, match) : *text;
    *text = span_from(*text, field.size + 1);
    return field;
}

bool span_take_line(struct span *text, struct span *line)
{
    if (!text->size)
        return false;
    *line = span_take_field(text, '\n');
    span_take_suffix(line, "\r");
    return true;
}

static inline bool parse_in_base(struct span text, int base, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = hex_digit(text.at[i]);
        if (digit < 0 || digit >= base || __builtin_mul_overflow(sum, (uint64_t)base, &sum) ||
            __builtin_add_overflow(sum, (uint64_t)digit, &sum))
            return false;
    }
    *value = sum;
    return text.size > 0;
}

bool span_to_unsigned(struct span text, uint64_t *value)
{
    return parse_in_base(text, 10, value);
}

bool span_to_hex(struct span text, uint64_t *value)
{
    span_take(&text, "0x");
    return parse_in_base(text, 16, value);
}
