/* sizes.h: fills in the `sizes` of each part, for TALLY_SIZES, and frees them. */
#pragma once

#include "annotate/analysis/tally/tables.h"

void sizes_add(struct tally *tally);
void sizes_free(struct tally *tally);
