/* join_functions.h: which functions of a tally's parts are the same, once their files are joined.
 */
#pragma once

#include "annotate/analysis/tally/tables.h"

void join_functions(struct tally *tally);
