/* builds.h: finds the binary of a build that ran, where nothing but its path and id is known. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"

/* Where `perf record` keeps its copy of a build. `kind` is "elf", "vdso" or "kallsyms". "" if the
 * id is too short. */
const char *builds_cached_path(struct arena *arena, const char *build_id, const char *kind);
/* That copy of a binary, or NULL. `symbols` owns it. */
struct binary *builds_find_cached(struct symbols *symbols, const char *build_id);

/* Tries --binary files, the path and perf's copy. The id may be "", and then only the name counts.
 * NULL if none has that id and its code. `symbols` owns the result. */
struct binary *builds_find(struct symbols *symbols, const char *path, const char *build_id);
