/* own.h: the step of tally_new that charges library code to the user's lines, as --own does. */
#pragma once

#include "annotate/analysis/tally/tables.h"

void own_add_costs(struct tally *tally);
