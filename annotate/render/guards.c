#include "annotate/render/guards.h"

#include "parsers/base/utf8.h"

#include <stdlib.h>

/* The runner trims all of Unicode's blanks. */
static bool is_space(uint32_t c)
{
    return c <= ' ' || c == 0x85 || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) ||
           c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000;
}

static bool ends_in_blank_line(struct span text)
{
    while (text.size && text.at[text.size - 1] != '\n') {
        size_t start = text.size - 1;
        while (start && (text.at[start] & 0xc0) == 0x80)
            start--;
        struct span last = span_from(text, start);
        if (!is_space(utf8_take(&last)))
            return false;
        text.size = start;
    }
    return true;
}

void guard_commands(struct buffer *out, size_t from)
{
    struct span added = span_from(buffer_span(out), from);
    if (!span_contains(added, "::"))
        return;
    struct buffer copy = {0};
    buffer_add(&copy, added);
    out->size = from;
    for (struct span rest = buffer_span(&copy); rest.size;) {
        if (span_starts(rest, "::") && ends_in_blank_line(buffer_span(out)))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *rest.at);
        rest = span_from(rest, 1);
    }
    buffer_free(&copy);
}

static bool is_in_name(char c)
{
    return is_word_character(c) || c == '-' || c == '.' || c == '@';
}

/* The length of the home folder that the text starts with, or 0. */
static size_t home_size(struct span text)
{
    static const char *const parents[] = {"/home/", "/Users/", "/var/home/", "/mnt/c/Users/"};
    struct span homes[] = {span_of(getenv("HOME")), SPAN("/root")};
    span_take_suffix(&homes[0], "/");
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        size_t size = homes[i].size;
        if (size && span_equal(span_head(text, size), homes[i]) &&
            (size == text.size || !is_in_name(text.at[size])))
            return size;
    }
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        size_t start = strlen(parents[i]), size = start;
        while (span_starts(text, parents[i]) && size < text.size && is_in_name(text.at[size]))
            size++;
        if (size > start)
            return size;
    }
    return 0;
}

/* After a blank or a sign, or straight after an option, as in -I/home/ann. */
static bool starts_path(struct span text, size_t at)
{
    return text.at[at] == '/' && (!at || !is_in_name(text.at[at - 1]) ||
                                  (at >= 3 && span_starts(span_from(text, at - 3), " -")));
}

struct span guard_homes(struct span text, struct buffer *scratch)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.size; at++) {
        size_t size = at >= copied && starts_path(text, at) ? home_size(span_from(text, at)) : 0;
        if (!size)
            continue;
        buffer_add(scratch, span_between(text.at + copied, text.at + at));
        buffer_add_char(scratch, '~');
        copied = at + size;
    }
    if (!copied)
        return text;
    buffer_add(scratch, span_from(text, copied));
    return buffer_span(scratch);
}
