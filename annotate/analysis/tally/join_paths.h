/* join_paths.h: which objects and files of a tally's parts are the same. Objects come first. */
#pragma once

#include "annotate/analysis/tally/tables.h"

void join_paths_of_objects(struct tally *tally);

void join_paths_of_files(struct tally *tally);
