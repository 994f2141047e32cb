/* colouring.h: the text of annotated lines as tokens, for pages. */
#pragma once

#include "annotate/source/highlight/tokens.h"
#include "annotate/view/annotated/line.h"

/* A file's lines may be asked for in any order. Release it with colouring_free. */
struct colouring {
    const struct text_lines *text;
    ARRAY(struct highlighter) states; /* At the start of each line that has been reached. */
    struct token_list tokens;
};

/* Borrows the text, which may be NULL if no line is `in_text`: such a line is coloured alone. */
struct colouring colouring_start(const char *path, const struct text_lines *text);
void colouring_free(struct colouring *colouring);

/* Adds `tokens`: [{kind, text}], with an empty kind for plain text. Those in `edit`, which is a
 * part of the line's text or all zeroes, and is widened to whole words, also have `edited`. */
void colouring_add(struct value *to, struct colouring *colouring, const struct annotated_line *line,
                   struct span edit);
