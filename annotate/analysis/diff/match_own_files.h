/* match_own_files.h: the step of a comparison that brings in the files without cost. */
#pragma once

#include "annotate/analysis/diff/comparison.h"

/* After match_names. Gives a file the text that one of its profiles lacks, and adds those that
 * neither names if both runs kept them and they differ. */
void match_own_files(struct comparison *comparison);
