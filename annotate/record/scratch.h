/* scratch.h: a private folder under TMPDIR, in which profilers write. */
#pragma once

#include "parsers/base/diag.h"

/* Its absolute path, in the arena. NULL, with a message, on failure. */
const char *scratch_create(struct arena *arena, struct diag *diag);

/* Adds the paths of the files whose names start with `prefix`, in the order of their numbers. */
void scratch_list(const char *folder, const char *prefix, struct string_list *paths,
                  struct arena *arena);

/* Whether a file can still grow there. False, with errno set, if not. */
bool scratch_has_room(const char *folder);

void scratch_remove(const char *folder);
