/* patterns.h: whether a glob from the command line names a function or a file of a tally. */
#pragma once

#include "annotate/analysis/tally.h"

/* By its readable name, with or without parameters, or by its raw name. A name that is given in
 * full matches even if it holds brackets or stars. */
bool function_matches(const struct tally *tally, uint32_t function, const char *glob);

/* By its whole path, or any end of it that starts at a folder or the base name. */
bool file_matches(const struct tally *tally, uint32_t file, const char *glob);
