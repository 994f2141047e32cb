/* spelling.h: function names for people. Does no I/O. Each result is the argument itself or lives
 * in the arena. */
#pragma once

#include "parsers/base/arena.h"

/* A readable name as its source file has it: without the underscore that a Fortran compiler adds
 * to an external procedure. Only the file tells such a name from one of C. */
const char *name_as_in_source(struct arena *arena, const char *readable, const char *path);

/* A readable name as people say it: "std::map::operator[]", "Vec::clone". It has no template
 * arguments or parameters, so overloads look alike. It fits `width` columns, unless that is 0. */
const char *name_brief(struct arena *arena, const char *readable, size_t width);
/* As much of a readable name as fits `width` columns: template arguments and parameters are elided
 * first, and then it is the brief name. */
const char *name_shortened(struct arena *arena, const char *readable, size_t width);

/* What the spellings of one function by different tools and builds have in common: a readable name
 * without return type, parameters, symbol version, or a suffix such as ".isra.0" or
 * " [clone .cold]". Overloads share a stem. */
const char *name_stem(struct arena *arena, const char *readable);

/* A number for a readable name with its parameters, whatever its spaces. As the `twin` of a
 * function that perf names without them, it says which overload that is. It has SIGNATURE_BIT. */
uint32_t name_signature_number(const char *readable);
#define SIGNATURE_BIT 0x80000000U

/* A readable name without a suffix such as ".isra.0" or " [clone .cold]". Overloads stay apart. */
const char *name_without_clone(struct arena *arena, const char *readable);

/* Whether a function's name only says that it has none. */
bool name_is_missing(const char *name);
/* Whether a function above main is one of those that every program starts with. */
bool name_is_start_up(const char *name);
