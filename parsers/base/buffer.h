/* buffer.h: growing bytes. All zeroes is an empty buffer; setting `size` to 0 reuses one. */
#pragma once

#include "parsers/base/memory.h"
#include "parsers/base/span.h"

struct buffer {
    char *at;
    size_t size, capacity;
};

/* Makes room for `more` bytes and a NUL, and returns where they go. `size` does not change. */
NEVER_NULL char *buffer_reserve(struct buffer *buffer, size_t more);

static inline void buffer_add(struct buffer *buffer, struct span text)
{
    bool fits = buffer->at && buffer->capacity - buffer->size > text.size;
    char *end = fits ? buffer->at + buffer->size : buffer_reserve(buffer, text.size);
    if (text.size)
        memcpy(end, text.at, text.size);
    buffer->size += text.size;
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, (struct span){&c, 1});
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

void buffer_repeat(struct buffer *buffer, char c, size_t count);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both are valid until the buffer next changes. */
struct span buffer_span(const struct buffer *buffer);
NEVER_NULL const char *buffer_string(struct buffer *buffer);

void buffer_free(struct buffer *buffer);
