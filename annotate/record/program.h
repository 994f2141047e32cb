/* program.h: the program that is to be profiled, and how it was built. */
#pragma once

#include "parsers/base/diag.h"

struct program {
    const char *path;
    bool is_elf; /* If not, it is a script, and the rest is unknown. */
    bool has_debug_information;
    bool writes_gmon; /* It was linked with -pg. */
};

/* Where a shell would find it, in the arena; or NULL. */
const char *program_find(const char *name, struct arena *arena);

/* False, with a message, if there is no such program. */
bool program_inspect(const char *name, struct program *program, struct arena *arena,
                     struct diag *diag);
