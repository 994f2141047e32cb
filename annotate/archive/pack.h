/* pack.h: writes a study and the members that go with it, as an archive or a folder. */
#pragma once

#include "annotate/archive/container/members.h"
#include "annotate/host/staging.h"
#include "parsers/model/study.h"

#include <time.h>

#define ARCHIVE_SUFFIXES ".tar.gz, .tar.zst or .zip"

/* Whether the name ends in the suffix of a kind of archive. */
bool pack_is_archive_name(const char *path);

/* Adds the model, the sources, the notes and, last of all, the manifest. False, with a message
 * under `path`, if the run would be over a limit and so could not be read back. */
bool pack_study(const struct study *study, struct members *members, const char *path,
                struct diag *diag);

/* Writes durably, and whole or not at all. Every member is dated `date`. */
bool pack_archive(const struct members *members, const char *path, time_t date, struct diag *diag);
