/* guards.h: keeps a user's text from doing harm where the output is shown: in a CI log, or on a
 * published page. */
#pragma once

#include "parsers/base/buffer.h"

/* GitHub Actions obeys a line whose first mark is "::". This puts a backslash before each such mark
 * that starts at or after the offset `from`. */
void guard_commands(struct buffer *out, size_t from);

/* The text with "~" for each home folder that starts a path: $HOME, or one in the usual places, as
 * the run may be someone else's. The result is the text itself, or lives in the empty `scratch`. */
struct span guard_homes(struct span text, struct buffer *scratch);
