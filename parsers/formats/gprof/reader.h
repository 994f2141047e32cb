/* reader.h: reads this folder's format. See reading.h for the contract. */
#pragma once

#include "parsers/formats/reading.h"

enum bid gprof_probe(struct span start);

bool gprof_read(struct reading *reading);
