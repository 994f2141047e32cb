/* cachegrind.h: reads cachegrind's files. */
#pragma once

#include "parsers/formats/reading.h"

bool cachegrind_read(struct reading *reading);
