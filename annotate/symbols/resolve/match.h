/* match.h: chooses the binary that an object of a profile came from. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"
#include "annotate/symbols/resolve/fit.h"

struct match {
    struct binary *binary; /* NULL if none fits. */
    bool certain;          /* The build ids are the same. */

    /* If none fits: */
    const struct binary *rejected; /* The likeliest, or NULL if there was none to try. */
    const char *cause;             /* Why it was rejected, or why the object cannot be opened. */
};

/* Tries --binary files and the object's own path, and leaves the spots placed in the one chosen.
 * Text goes into the arena. */
struct match match_object(struct symbols *symbols, const struct profile *profile, uint32_t object,
                          struct sightings spots, struct arena *arena);

/* Whether the path names a file, unlike "[kernel.kallsyms]" and "//anon". */
bool match_path_is_file(const char *path);
