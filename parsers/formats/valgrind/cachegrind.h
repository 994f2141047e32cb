/* cachegrind.h: reads cachegrind's files. */
#pragma once

#include "parsers/formats/reading.h"

enum bid cachegrind_probe(struct span start);

bool cachegrind_read(struct reading *reading);
