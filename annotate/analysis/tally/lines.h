/* lines.h: the step of tally_new that finds the lines and sites, and each location's site. */
#pragma once

#include "annotate/analysis/tally/tables.h"

void lines_find(struct tally *tally);
