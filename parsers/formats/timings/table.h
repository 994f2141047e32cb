/* table.h: CSV with any usual separator, whose headings say what each column holds. */
#pragma once

#include "parsers/formats/timings/entries.h"

/* Sets `is_table`, and reads nothing unless it is true. */
bool timings_read_table(struct timings_reader *reader, bool *is_table);
