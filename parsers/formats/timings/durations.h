/* durations.h: lengths of time as programs print them, in any locale. */
#pragma once

#include "parsers/text/units.h"

struct duration {
    struct span text;
    double amount, step; /* In ms if it has a unit. The step is that of the last digit. */
    bool has_unit;
    bool unit_is_assumed; /* On the word of the user. */
    char mark;            /* The decimal mark that it shows for certain, or 0. */
    char doubtful;        /* A separator that may also group digits, as in "1,500"; or 0. */
};

/* Each of these two removes a duration from the front of the text, or is false and leaves it.
 *
 * "12.5 ms", "1,5e-3 s", "1m2.5s", "1.5 ± 0.2 ms", or a bare number. A doubtful separator is the
 * decimal mark, unless `mark` is the other one. */
bool duration_take(struct span *text, char mark, struct duration *duration);
/* "1:02:03" or "2:03.45". */
bool duration_take_clock(struct span *text, struct duration *duration);

/* Gives a bare number a unit of that many ms. */
void duration_give_unit(struct duration *duration, double unit_ms);
