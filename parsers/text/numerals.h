/* numerals.h: numbers without a sign, as any locale writes them: "1,234.5", "1 234,5", "2e-3". */
#pragma once

#include "parsers/base/decimal.h"

struct numeral {
    struct span digits; /* With its separators. Points into the text. */
    int exponent;
    char mark;     /* '.' or ',' if the digits prove which decimal mark the writer uses; or 0. */
    char doubtful; /* The separator in "1,500", which may mark decimals or group digits; or 0. */
};

/* Removes the digits at the front of the text, with the separators among them, and returns them.
 * Empty if there are none. */
struct span numeral_take_digits(struct span *text);

/* Removes the numeral at the front of the text. False, and leaves the text, if there is none or
 * its separators make no sense, as in a date or a version. */
bool numeral_take(struct span *text, struct numeral *numeral);
/* Removes "e-2", or Fortran's "D-02", and returns its value; or 0. */
int numeral_take_exponent(struct span *text);

/* In both, a doubtful separator is the decimal mark only if it is `mark`.
 * The first is false if the value does not fit in 64 bits. `step` is that of the last digit. */
bool numeral_to_decimal(const struct numeral *numeral, char mark, struct decimal *value);
double numeral_to_double(const struct numeral *numeral, char mark, double *step);

/* For a whole text whose writer never groups digits. Sets `mark`, unless that is NULL or the text
 * shows none. */
bool numeral_parse_fraction(struct span text, struct decimal *value, char *mark);
