/* lines.h: an author's Markdown, written afresh as lines of Markdown or plain text.
 * Adds whole lines of valid UTF-8 to `out`, or nothing if there is no prose, and cannot fail. */
#pragma once

#include "parsers/base/buffer.h"

/* GitHub-flavoured, and written afresh, so that nothing in it reaches into the text around it.
 * It must start a line, with a blank line on either side. */
void prose_markdown(struct span markdown, struct buffer *out);

/* For a terminal. Lines break where the author broke them. */
void prose_text(struct span markdown, struct buffer *out);
