/* sources.h: finds the source files that profiles name, and reads nothing outside the roots. */
#pragma once

#include "parsers/model/study.h"

/* Whether a file that is newer than its profile is in doubt. A checkout gives old text new dates.
 */
enum source_dates {
    DATES_COUNT,
    DATES_COUNT_UNLESS_NAMED, /* In a folder that the user named, it only gets a warning. */
    DATES_IGNORED,
};

struct source_roots {
    bool current_folder;          /* The current folder, or the git work tree around it. */
    struct string_list folders;   /* From --source-dir. */
    struct string_list path_maps; /* "OLD=NEW", from --map-path. */
    enum source_dates dates;
};

/* Fills in each file of each profile that has no text yet, by longest matching path suffix. A saved
 * profile's files are not sought in the current folder. Warns of a source that is ambiguous, newer
 * than its profile, or shorter than a line it names. False, with a message, only if a root or map
 * is not usable. */
bool sources_find(struct study *study, const struct source_roots *roots, struct diag *diag);
