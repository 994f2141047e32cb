#include "parsers/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void memory_exhausted(void)
{
    fputs("linelight: out of memory\n", stderr);
    exit(2);
}

void *memory_checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    return memory_checked(realloc(block, MAX(bytes, 1)));
}

char *memory_string(const char *text)
{
    return memory_checked(strdup(text));
}

/* An ARRAY starts with its pointer. */
void memory_release(void *variable)
{
    void *block;
    memcpy(&block, variable, sizeof block);
    free(block);
}
