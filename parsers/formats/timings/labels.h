/* labels.h: what only the whole input shows about its labels. */
#pragma once

#include "parsers/formats/timings/entries.h"

/* For when all entries are in. */
void labels_finish(struct timings_reader *reader);
