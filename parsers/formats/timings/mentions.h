/* mentions.h: finds the times that a line of text mentions, whether or not they are results. */
#pragma once

#include "parsers/formats/timings/durations.h"

enum {
    MOST_MENTIONS = 32
};

/* "sort: " "12.5 ms" " (wall)" */
struct mention {
    struct span before, after;
    struct duration duration;
    double label_unit_ms; /* If the label gave the unit. */
    bool is_at_odds;      /* It has parts, which neither add up to a time nor say one twice. */
    bool is_negative;
    bool is_introduced; /* By a colon or the like, as it is not in a sentence. */
};

/* Fills `times` and returns their count. They point into the line. `mark` is as in duration_take.
 */
size_t mentions_find(struct span line, char mark, struct mention times[MOST_MENTIONS]);
