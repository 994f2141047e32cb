/* match.h: the times that the user's regular expression picks out. */
#pragma once

#include "parsers/formats/timings/entries.h"

bool match_read(struct timings_reader *reader);
