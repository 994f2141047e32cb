/* reader.h: reads this folder's format. See reading.h for the contract. */
#pragma once

#include "parsers/formats/reading.h"

enum bid line_table_probe(struct span start);

bool line_table_read(struct reading *reading);
