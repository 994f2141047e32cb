/* escape.h: makes any bytes harmless as text in an output format.
 *
 * Each function adds valid UTF-8 to `out`, with a space for each control character that it does
 * not say it keeps, and cannot fail. */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

typedef void escaper(struct buffer *out, struct span text);

/* The character, or a space for a control character or one that XML has no place for. */
uint32_t escape_character(uint32_t character);

/* For text and quoted attributes, in SVG too. Keeps tabs and line ends. */
void escape_html(struct buffer *out, struct span text);

/* For paragraphs, headings, link text and table cells of GitHub-flavoured Markdown; not for code
 * spans, fences or link targets. Blanks at either end shrink to one. */
void escape_markdown(struct buffer *out, struct span text);

/* For one line of a terminal. Keeps tabs. */
void escape_text(struct buffer *out, struct span text);

/* Adds a text through `escape`, or a number or a truth. Any other value adds nothing. */
void escape_value(struct buffer *out, const struct value *value, escaper *escape);
