/* program_files.h: gives a study the sources and headers of its program that have no cost. */
#pragma once

#include "annotate/load/inputs.h"

/* For a study whose sources have been sought. What lies on the disk today says nothing of a saved
 * run, so such a one stays as it is. */
void program_files_add(const struct load *load, struct study *study, struct diag *diag);
