/* privacy.h: files that a profile may name, and that must still not get into a report. */
#pragma once

#include <stdbool.h>

/* Whether git ignores the file, and its name is not that of source code: generated sources are
 * ignored too. Where git cannot tell, a hidden file counts as ignored. The path is absolute. */
bool privacy_withholds(const char *path);
