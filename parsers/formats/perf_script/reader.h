/* reader.h: reads this folder's format. See reading.h for the contract. */
#pragma once

#include "parsers/formats/reading.h"

bool perf_script_read(struct reading *reading);
