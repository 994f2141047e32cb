/* path.h: paths as text. Does no I/O. Both / and \ separate, as profiles come from anywhere. */
#pragma once

#include "parsers/base/arena.h"

/* Points into `path`. */
const char *path_basename(const char *path);
/* What precedes the base name, or "." where nothing does. */
const char *path_folder(struct arena *arena, const char *path);

/* With / as the separator, and without "." or a ".." that can be resolved. */
const char *path_normalise(struct arena *arena, const char *path);

/* These take normalised paths. */
struct span path_take_last(struct span *path); /* Removes the last component, and returns it. */
uint32_t path_components(const char *path);
uint32_t path_common_suffix(const char *a, const char *b); /* In whole components. */
