#pragma once

#include "parsers/formats/reading.h"

enum bid dhat_probe(struct span start);
bool dhat_read(struct reading *reading);
