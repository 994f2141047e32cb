/* discoveries.h: keeps chance from passing for change somewhere among thousands of rows. */
#pragma once

#include <stddef.h>

struct discovery {
    double chance; /* Of what was seen, if nothing changed. */
    double weight; /* How much the row matters, by a measure that takes no side; 0 leaves it out. */
    double level;  /* The result: the row changed if its chance is below this. */
};

/* Benjamini and Hochberg's procedure: of the rows that it calls changed, no more than the share
 * SIGNIFICANCE_LEVEL are expected to be chance. Half of that is dealt out evenly and half by
 * weight, so that a hot line is not lost among cold ones. */
void discoveries_set_levels(struct discovery *rows, size_t count);
