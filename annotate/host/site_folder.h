/* site_folder.h: a folder of generated files that may hold the user's own files too.
 *
 * A list of what was written, with hashes, stays in the folder. The next site replaces and removes
 * only those files, so no page of an earlier report lingers and nothing else is lost. */
#pragma once

#include "parsers/base/diag.h"

struct site_folder;

/* Borrows both arguments until the folder is closed. */
struct site_folder *site_folder_open(const char *path, struct diag *diag);

/* Stages a file, by its path from the folder. Any thread may call this. False, with a message, if
 * it cannot be written, or would replace a file that linelight did not write. */
bool site_folder_add(struct site_folder *folder, const char *name, struct span bytes);

/* Puts the staged files in place, and removes the earlier site's other files unless they were
 * edited. False, with a message, on failure. */
bool site_folder_commit(struct site_folder *folder);

void site_folder_close(struct site_folder *folder); /* Discards what was not committed. */
