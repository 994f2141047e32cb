/* privacy.h: files that a profile may name, and that must still not get into a report. */
#pragma once

#include "parsers/base/strings.h"

/* Whether git ignores the file, and its name is not that of source code: generated sources are
 * ignored too. Where git cannot tell, a hidden file counts as ignored. The path is absolute. */
bool privacy_withholds(const char *path);

/* By its name alone. */
bool privacy_is_source_code(const char *path);

/* What git has said of some folders. It starts as all zeroes; release it with privacy_forget. */
struct ignored_files {
    struct strings folders, paths;
};

/* Whether the file is hidden, or git ignores it, source code or not. The path is absolute. */
bool privacy_is_ignored(struct ignored_files *known, const char *path);
void privacy_forget(struct ignored_files *known);
