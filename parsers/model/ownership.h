/* ownership.h: whether code is the user's, a library's or the kernel's. Does no I/O.
 *
 * A source that was found counts as evidence, so ask about records once sources are sought. */
#pragma once

#include "parsers/model/profile.h"

enum owner {
    OWNER_UNKNOWN, /* No path tells, as in folded stacks. Take it for the user's, or go by name. */
    OWNER_USER,
    OWNER_LIBRARY,
    OWNER_KERNEL,
};

/* By the path alone, of a source or an object: the system's, a toolchain's or a dependency's. */
bool ownership_is_library_path(const char *path);
/* That, or where packages put programs: the user is unlikely to have built it, but may have. */
bool ownership_is_installed(const char *path);

bool ownership_is_library_file(const struct source_file *file);
/* Of a function, from its name as the profiler wrote it and the paths that it lies in. */
enum owner ownership_of_code(const char *name, const struct source_file *file, const char *object);

enum owner ownership_of_function(const struct profile *profile, uint32_t function);
/* Of the location itself, not of those that it is inlined at. A library's header that is inlined
 * into a function of the user's is still the library's. */
enum owner ownership_of_location(const struct profile *profile, uint32_t location);
