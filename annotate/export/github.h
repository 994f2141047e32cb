/* github.h: the outcome of `check` as workflow commands, which GitHub Actions shows as annotations.
 */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

/* Adds to `out` an error for each of the `rules` of a check view that did not pass, and a warning
 * on each line to blame. Cannot fail. */
void github_write(const struct value *view, struct buffer *out);
