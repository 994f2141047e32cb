/* subject.h: what a tally has that is worth showing to people. */
#pragma once

#include "annotate/analysis/query/measures.h"

/* Whether a cost is large enough to be named though its source is not at hand. */
bool subject_is_notable(const struct tally *tally, const struct measure *measure,
                        const int64_t *costs);

/* Whether every input is a line table. Its author chose what to quote, so all of it is shown. */
bool subject_is_line_table(const struct tally *tally);

/* A line table's title names both its listing and its one function. */
bool subject_is_title(const struct tally *tally, uint32_t function);
/* False if there are no functions, or only such titles. */
bool subject_has_functions(const struct tally *tally);
