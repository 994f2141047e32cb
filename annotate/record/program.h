/* program.h: the program that is to be profiled, and how it was built. */
#pragma once

#include "parsers/base/diag.h"

#include <sys/types.h>

struct program {
    const char *path;
    const char *const *command; /* Ends with NULL. */
    const char *folder;         /* Where it runs, or NULL for here. */
    pid_t id;                   /* If it is running already; otherwise 0. */
    bool is_elf;                /* If not, it is a script, and the rest is unknown. */
    bool writes_gmon;           /* It was linked with -pg. */
    bool can_fork;
};

/* Where a shell would find it, in the arena; or NULL. */
const char *program_find(const char *name, struct arena *arena);

/* The words of a command as people type it, ending with NULL, in the arena. One that needs a shell
 * for more than its quotes is given to sh. NULL if it is empty or leaves a quote open. */
const char *const *program_words(const char *text, struct arena *arena);

/* Each is false, with a message, if there is no such program. Command and folder are borrowed. */
bool program_inspect(const char *const *command, const char *folder, struct program *program,
                     struct arena *arena, struct diag *diag);
bool program_of_process(pid_t id, struct program *program, struct arena *arena, struct diag *diag);

/* In itself or in a debug file, which may be among the `binaries`. */
bool program_has_lines(const struct program *program, const struct string_list *binaries);

/* Whether the binary calls for a copy of its process anywhere. */
bool program_can_fork(const char *path);
