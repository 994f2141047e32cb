/* output.h: the times that a program prints among its other output, and those of `time`. */
#pragma once

#include "parsers/formats/timings/entries.h"

/* `claim` may be NULL. It sees each line first, and is true if the line is a part of the report of
 * another tool. If it fails, it reports why and sets `failed` in the reader. */
bool output_read_times(struct timings_reader *reader, bool (*claim)(void *report, struct span line),
                       void *report);
