/* patterns.h: whether a glob from the command line names a function or a file. A name that is
 * given in full matches even if it holds brackets or stars. */
#pragma once

#include "parsers/model/profile.h"

/* As the profiler wrote it, or readable, with or without its parameters and a suffix such as
 * ".isra.0". `path` is that of the function's file. */
bool pattern_matches_name(const char *raw_name, const char *path, const char *glob);

/* The same in two steps, for many globs. The names are the argument, or live in the arena. */
struct pattern_names {
    const char *at[4];
};

struct pattern_names pattern_names_of(struct arena *arena, const char *raw_name, const char *path);
bool pattern_matches_names(const struct pattern_names *names, const char *glob);

/* By its path or the one it was found under: whole, or any end that follows a slash. */
bool pattern_matches_source(const struct source_file *source, const char *glob);
