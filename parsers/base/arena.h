/* arena.h: memory that is released all at once. All zeroes is an empty arena. */
#pragma once

#include "parsers/base/memory.h"
#include "parsers/base/span.h"

#include <stdarg.h>

struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
};

/* Zeroed, and aligned for pointers, 64-bit integers and doubles. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t count, size_t size);

/* These return text that ends in NUL and lives as long as the arena. */
NEVER_NULL char *arena_copy(struct arena *arena, struct span text);
NEVER_NULL char *arena_lower_case(struct arena *arena, struct span text); /* Of ASCII letters. */
NEVER_NULL char *arena_hex(struct arena *arena, struct span bytes);       /* In lower case. */
NEVER_NULL char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

/* Leaves the arena empty and usable. */
void arena_free(struct arena *arena);
