#include "parsers/base/arena.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BLOCK_BYTES = 64 * 1024 - 64,
    FIRST_BLOCK_BYTES = 4 * 1024, /* Most arenas need no more, and a block is cleared whole. */
    ALIGNMENT = 8,
};

struct arena_block {
    struct arena_block *previous;
    uint64_t data[];
};

static char *add_block(struct arena *arena, size_t bytes)
{
    struct arena_block *block = memory_zeroed(1, sizeof *block + bytes);
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->data;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        memory_exhausted();
    bytes = (MAX(bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > arena->left) {
        /* A large request gets a block of its own, so that the current one is not wasted. */
        if (bytes > BLOCK_BYTES / 4)
            return add_block(arena, bytes);
        arena->left = arena->next || bytes > FIRST_BLOCK_BYTES ? BLOCK_BYTES : FIRST_BLOCK_BYTES;
        arena->next = add_block(arena, arena->left);
    }
    char *start = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return start;
}

char *arena_copy(struct arena *arena, struct span text)
{
    char *copy = arena_alloc(arena, text.size + 1, 1);
    if (text.size)
        memcpy(copy, text.at, text.size);
    return copy;
}

char *arena_lower_case(struct arena *arena, struct span text)
{
    char *copy = arena_copy(arena, text);
    for (size_t i = 0; i < text.size; i++)
        copy[i] = (char)(copy[i] >= 'A' && copy[i] <= 'Z' ? copy[i] - 'A' + 'a' : copy[i]);
    return copy;
}

char *arena_hex(struct arena *arena, struct span bytes)
{
    static const char digits[] = "0123456789abcdef";
    char *text = arena_alloc(arena, 2 * bytes.size + 1, 1);
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned byte = (unsigned char)bytes.at[i];
        text[2 * i] = digits[byte >> 4];
        text[2 * i + 1] = digits[byte & 15];
    }
    return text;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(small, sizeof small, format, arguments);
    if (size < 0)
        memory_exhausted();
    char *text = arena_alloc(arena, (size_t)size + 1, 1);
    if ((size_t)size < sizeof small)
        memcpy(text, small, (size_t)size);
    else
        vsnprintf(text, (size_t)size + 1, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (struct arena){0};
}
