#include "parsers/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (more > SIZE_MAX / 4)
        memory_exhausted();
    if (!buffer->at || buffer->capacity - buffer->size <= more) {
        buffer->capacity = MAX(buffer->size + more + 64, buffer->capacity * 2);
        buffer->at = memory_resize(buffer->at, buffer->capacity, 1);
    }
    return buffer->at + buffer->size;
}

void buffer_repeat(struct buffer *buffer, char c, size_t count)
{
    memset(buffer_reserve(buffer, count), c, count);
    buffer->size += count;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (size < 0)
            memory_exhausted();
        if ((size_t)size <= room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size;
    }
}

struct span buffer_span(const struct buffer *buffer)
{
    return buffer->at ? (struct span){buffer->at, buffer->size} : SPAN("");
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->at;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->at);
    *buffer = (struct buffer){0};
}
