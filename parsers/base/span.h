/* span.h: a borrowed run of bytes, not terminated by NUL. Nothing here depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    size_t size;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
/* The two arguments that "%.*s" takes. */
#define SPAN_ARG(span) (int)(span).size, (span).at
#define SPAN_NOT_FOUND SIZE_MAX

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c);
}

/* Of an identifier, in any language and script. */
static inline bool is_word_character(char c)
{
    return is_alphanumeric(c) || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\r';
}

/* 0 to 15, or -1 for any other character. */
static inline int hex_digit(char c)
{
    if (is_digit(c))
        return c - '0';
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* NULL gives the empty span. */
static inline struct span span_of(const char *text)
{
    return text ? (struct span){text, strlen(text)} : SPAN("");
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span text)
{
    return text.at + text.size;
}

/* The first `count` bytes, and what follows them. Both stop at the end of the text. */
static inline struct span span_head(struct span text, size_t count)
{
    return (struct span){text.at, count < text.size ? count : text.size};
}

static inline struct span span_from(struct span text, size_t count)
{
    size_t skipped = count < text.size ? count : text.size;
    return (struct span){text.at + skipped, text.size - skipped};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool span_is(struct span text, const char *wanted)
{
    return span_equal(text, span_of(wanted));
}

static inline bool span_starts(struct span text, const char *prefix)
{
    return span_is(span_head(text, strlen(prefix)), prefix);
}

static inline bool span_ends(struct span text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && span_is(span_from(text, text.size - size), suffix);
}

/* Each of these two removes the affix and returns true, if the text has it. */
static inline bool span_take(struct span *text, const char *prefix)
{
    if (!span_starts(*text, prefix))
        return false;
    *text = span_from(*text, strlen(prefix));
    return true;
}

static inline bool span_take_suffix(struct span *text, const char *suffix)
{
    if (!span_ends(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

bool span_is_ignoring_case(struct span text, const char *wanted);
struct span span_trim_left(struct span text);
struct span span_trim_right(struct span text);
struct span span_trim(struct span text);

/* The offset of the first or last match, or SPAN_NOT_FOUND. */
size_t span_find(struct span text, const char *needle);
size_t span_find_last(struct span text, char needle);
bool span_contains(struct span text, const char *needle);

/* Each of these removes what it returns from the front of `text`. */
struct span span_take_word(struct span *text);                  /* Empty when no word is left. */
struct span span_take_field(struct span *text, char separator); /* Drops the separator. */
bool span_take_line(struct span *text, struct span *line);      /* Drops LF or CRLF. */

/* The whole span must be the number. False if it is not, or if it needs over 64 bits. */
bool span_to_unsigned(struct span text, uint64_t *value);
bool span_to_hex(struct span text, uint64_t *value); /* With or without "0x". */
