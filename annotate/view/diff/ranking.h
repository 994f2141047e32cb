/* ranking.h: puts the edited lines of a diff in one order, so that whatever has room for only some
 * of them shows those whose rank is below a number. */
#pragma once

#include "annotate/view/diff/sheet.h"

/* Files with edits come first, by their best; then the others, the most changed first. There are
 * none unless the view shows lines. Release them with sheet_release. */
struct sheets ranking_gather(const struct diff_view *view, enum sheet_scope scope);
