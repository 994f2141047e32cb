/* reader.h: reads this folder's format. See reading.h for the contract. */
#pragma once

#include "parsers/formats/reading.h"

enum bid perf_stat_probe(struct span start);

bool perf_stat_read(struct reading *reading);
