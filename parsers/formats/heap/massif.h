#pragma once

#include "parsers/formats/reading.h"

enum bid massif_probe(struct span start);
bool massif_read(struct reading *reading);
