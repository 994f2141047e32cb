/* number_wording.h: figures as people read them. Each is a constant or lives in the arena. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/decimal.h"

/* "3,073" and "3.15M"; time in ns as "1.25 s". With `exact`, every digit: "3,145,728". */
const char *number_text(struct arena *arena, struct decimal number, const char *unit, bool exact);
const char *number_count(struct arena *arena, int64_t count); /* Every digit. */
const char *number_bytes(struct arena *arena, double bytes);  /* "72 B", "1.25 MB" */
/* "1 call", "2,048 calls". */
const char *number_counted(struct arena *arena, int64_t count, const char *noun);

/* From a share of 0 to 1: "41.2%". Nothing but 0 gives "0%", and nothing but 1 "100%". */
const char *number_percent(struct arena *arena, double share);
