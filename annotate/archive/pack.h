/* pack.h: writes a study and the members that go with it, as an archive or a folder. */
#pragma once

#include "annotate/archive/container/members.h"
#include "annotate/host/staging.h"
#include "parsers/model/study.h"

#include <time.h>

#define ARCHIVE_SUFFIXES ".tar.gz, .tar.zst or .zip"

/* Whether the name ends in the suffix of a kind of archive. */
bool is_archive_name(const char *path);

/* Adds the model, the sources, the notes and, last of all, the manifest. False, with a message
 * under `path`, if the run would be over a limit and so could not be read back. */
bool pack_study(const struct study *study, struct members *members, const char *path,
                struct diag *diag);

/* Writes durably, and whole or not at all. Every member is dated `date`. */
bool pack_archive(const struct members *members, const char *path, time_t date, struct diag *diag);

/* Whether the folder is missing, holds a run that can be replaced, or has no manifest. */
bool folder_is_usable(const char *path, struct diag *diag);

/* Commits the staging, then removes what remains of an earlier run there. A file that an earlier
 * run does not list, or that was changed since, is never replaced or removed. */
bool pack_folder(const struct members *members, const char *path, struct staging *staging,
                 struct diag *diag);
