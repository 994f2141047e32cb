/* demangle.h: the names of symbols, spelled out. Each result is the argument or lives in the arena.
 */
#pragma once

#include "annotate/symbols/names/spelling.h"

/* Demangles C++ and Rust, and spells out Free Pascal and gfortran names. Any other name, and any
 * that is readable already, stays as it is. */
const char *name_readable(struct arena *arena, const char *raw);

/* A C++ or Rust symbol as perf prints it, with no parameters. Any other name stays as it is. */
const char *name_as_in_perf(struct arena *arena, const char *raw);

/* A part of a linker's name that all names with its stem have, found without demangling. */
struct span name_family(const char *raw);
