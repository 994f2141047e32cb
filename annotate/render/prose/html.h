/* html.h: an author's Markdown as safe HTML.
 * Adds whole lines of valid UTF-8 to `out`, or nothing if there is no prose, and cannot fail. */
#pragma once

#include "parsers/base/buffer.h"

void prose_html(struct span markdown, struct buffer *out);
