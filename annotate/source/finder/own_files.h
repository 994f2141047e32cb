/* own_files.h: finds the program's sources and headers, with or without cost, so that a diff can
 * show any edit. Reads nothing outside the roots. */
#pragma once

#include "annotate/source/finder/sources.h"

/* Gives the study its `own_files`: those that its profiles found, those that were `compiled` into
 * the program, and what all these include. Notes it if a limit is reached. */
void own_files_find(struct study *study, const struct strings *compiled,
                    const struct source_roots *roots, struct diag *diag);
