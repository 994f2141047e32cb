/* text_lines.h: the lines of a source file by number. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/model/profile.h"

struct text_lines {
    ARRAY(struct span) lines; /* They point into the file's text. */
    uint32_t first;           /* The number of the first. */
};

/* A file without text has no lines. Release the result with text_lines_free. */
struct text_lines text_lines_of(const struct source_file *file);
void text_lines_free(struct text_lines *text);

uint32_t text_count_lines(struct span text);
/* Whether it is past the limit for a listing of a whole file, which takes a kilobyte a line. */
bool text_is_too_long(const struct source_file *file);
#define TEXT_WHOLE_LIMIT "400,000 lines or 8 MiB"

/* False, with an empty `line`, if the text has no line of that number. */
bool text_line(const struct text_lines *text, uint32_t number, struct span *line);

/* Adds `text` with tabs as spaces, up to stops eight apart. Returns the column after it. */
size_t text_expand_tabs(struct span text, size_t column, struct buffer *out);
