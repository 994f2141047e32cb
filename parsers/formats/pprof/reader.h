/* reader.h: pprof's protocol buffers. */
#pragma once

#include "parsers/formats/reading.h"

bool pprof_recognise(struct span magic);
bool pprof_read(struct reading *reading);
