/* join.h: decides which objects, files and functions of the tally's parts are the same.
 * Each step fills one array of the tally and one map in each part. Call them in this order. */
#pragma once

#include "annotate/analysis/tally/tables.h"

void join_objects(struct tally *tally);
void join_files(struct tally *tally);
void join_functions(struct tally *tally);
