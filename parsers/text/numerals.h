/* numbers.h: numbers as perf stat prints them, in any locale. */
#pragma once

#include "parsers/base/decimal.h"

/* "1,500" is one and a half, or fifteen hundred. */
struct local_number {
    struct decimal value;   /* If the separator in doubt, if any, groups digits. */
    struct decimal as_mark; /* If it is the decimal mark. */
    char doubtful;          /* That separator, or 0. */
    char mark;              /* The decimal mark that the number shows for certain, or 0. */
};

/* Removes the number at the front of the text, with any spaces that group its digits, and returns
 * it. Empty if there is none. */
struct span local_number_take(struct span *text);

/* False if the text is not a number, or overflows. */
bool local_number_parse(struct span text, struct local_number *number);

/* For times and percentages, whose digits perf never groups. `mark` may be NULL. */
bool local_fraction_parse(struct span text, struct decimal *value, char *mark);
