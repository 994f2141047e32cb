/* units.h: units of time in English, Portuguese, Spanish, German, Czech and Russian. */
#pragma once

#include "parsers/base/span.h"

#define MS_PER_SECOND 1e3

struct time_unit {
    double ms;          /* 0 if the name is no unit. */
    bool is_doubtful;   /* It may mean something else: alone, "5m" is as likely to be metres. */
    bool is_translated; /* It is neither a symbol nor English. */
};

/* The unit that the whole text names, in any letter case. */
struct time_unit unit_find(struct span name);
/* Its length in ms, or 0 if it is doubtful. */
double unit_length(struct span name);
