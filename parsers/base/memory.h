/* memory.h: allocation that never returns NULL.
 *
 * Running out of memory is the one failure that is not passed up: it prints a message and exits
 * with status 2, which also runs the handler that removes unfinished output. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for the comparison functions of qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* The caller releases each result with free(). */
NEVER_NULL void *memory_zeroed(size_t count, size_t size);
NEVER_NULL void *memory_resize(void *block, size_t count, size_t size);
NEVER_NULL char *memory_string(const char *text);

/* A local variable that is released when its block ends. AUTO(buffer) is a struct buffer that goes
 * to buffer_free. AUTO_FREE stands before a pointer or an ARRAY, whose memory goes to free(). Give
 * each a value where it is declared. */
#define AUTO(type) __attribute__((cleanup(type##_free))) struct type
#define AUTO_FREE __attribute__((cleanup(memory_release)))
void memory_release(void *variable);

/* Passes through what a library allocated, treating NULL as out of memory. */
NEVER_NULL void *memory_checked(void *block);
_Noreturn void memory_exhausted(void);
