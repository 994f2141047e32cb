/* catch2.h: the benchmarks in the console report of Catch2, versions 2 and 3. */
#pragma once

#include "parsers/formats/timings/entries.h"

bool catch2_read(struct timings_reader *reader);
