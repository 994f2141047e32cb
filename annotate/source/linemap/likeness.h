/* likeness.h: when two lines of source are the same, and how alike they are otherwise. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/base/buffer.h"

enum {
    LIKENESS_FULL = 100,
};

/* Replaces the contents of `key` with the line less its layout: blanks stay only inside a string,
 * and singly between two words. */
void likeness_key(struct span line, struct buffer *key);

/* Whether it holds a name or number. A lone brace says nothing about where it belongs. */
bool likeness_has_word(struct span line);

/* A line's words and signs, in no order of the line's: a stretch of a list that lines share. */
struct line_print {
    uint32_t first, count, weight;
    uint64_t words; /* A bit for each, which rules out most pairs of lines at once. */
};

struct line_print likeness_print(struct span line, struct id_list *tokens);

/* The weight of the tokens in common, from 0 to LIKENESS_FULL. 0 if they share no word. */
uint32_t likeness_of(struct line_print a, struct line_print b, const struct id_list *tokens);
