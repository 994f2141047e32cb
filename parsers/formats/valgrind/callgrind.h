/* callgrind.h: reads the files of callgrind, and of the tools that write its format. */
#pragma once

#include "parsers/formats/reading.h"

enum bid callgrind_probe(struct span start);

bool callgrind_read(struct reading *reading);
