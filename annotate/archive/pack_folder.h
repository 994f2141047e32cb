/* pack_folder.h: writes a saved run as a folder. */
#pragma once

#include "annotate/archive/pack.h"

/* Whether the folder can be written, and is missing, holds a run that can be replaced, or has no
 * manifest. False with a message. */
bool pack_folder_is_usable(const char *path, struct diag *diag);

/* Commits the staging, then removes what remains of an earlier run there. A file that an earlier
 * run does not list, or that was changed since, is never replaced or removed. */
bool pack_folder(const struct members *members, const char *path, struct staging *staging,
                 struct diag *diag);
