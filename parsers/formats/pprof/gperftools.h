/* gperftools.h: the CPU profiles of gperftools, which pprof reads too: machine words, and then the
 * memory map as text. */
#pragma once

#include "parsers/formats/reading.h"

bool gperftools_recognise(struct span magic);
bool gperftools_read(struct reading *reading);
