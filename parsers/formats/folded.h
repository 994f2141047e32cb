/* folded.h: reads folded stacks. See reading.h for the contract. */
#pragma once

#include "parsers/formats/reading.h"

enum bid folded_probe(struct span start);

bool folded_read(struct reading *reading);
