/* loops.h: which lines a loop takes. It goes by indentation, which serves for any language. */
#pragma once

#include "annotate/source/text_lines.h"

/* `number` is the line of the loop's condition. Where the text lacks that line, the loop is taken
 * to be three lines long. */
void loops_extent(const struct text_lines *text, uint32_t number, uint32_t *first, uint32_t *last);
