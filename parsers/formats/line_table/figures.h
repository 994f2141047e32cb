/* figures.h: costs as people's tools print them: "1,234", "0,5", "30ms", "12.5%". */
#pragma once

#include "parsers/text/numerals.h"

enum figure_unit {
    FIGURE_PLAIN,
    FIGURE_SECONDS,
    FIGURE_PERCENT,
};

/* A number whose points and commas have not been given their meaning yet. */
struct figure {
    struct numeral numeral; /* Its exponent includes the power of ten of the suffix. */
    bool is_negative;
    enum figure_unit unit;
};

/* False if the cell is not a number. */
bool figure_parse(struct span cell, struct figure *figure);
/* False if it does not fit in 64 bits. `decimal_mark` serves where the figure proves none. */
bool figure_value(const struct figure *figure, char decimal_mark, struct decimal *value);

/* Whether the cell is empty, or holds a dash or the like in place of a number. */
bool figure_is_absent(struct span cell);
/* Whether the word is a unit that may follow a number. */
bool figure_is_unit(struct span word);
