/* utf8.h: text that may or may not be UTF-8. */
#pragma once

#include "parsers/base/buffer.h"

/* Removes one character from `text`, which must not be empty. A byte that is not part of valid
 * UTF-8 stands for the Latin-1 character of that value. */
uint32_t utf8_take(struct span *text);
void utf8_add(struct buffer *out, uint32_t character);
bool utf8_valid(struct span text);

/* Controls that a terminal acts on, and those that reorder the text around them. */
bool utf8_is_control(uint32_t character);

/* Adds `text` as valid UTF-8, with a space for each control character. */
void utf8_add_printable(struct buffer *out, struct span text);

/* Terminal columns: two for East Asian wide characters, none for combining marks. */
size_t utf8_width(struct span text);
/* The longest start of `text` that fits in `width` columns. */
struct span utf8_head(struct span text, size_t width);
