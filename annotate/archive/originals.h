/* originals.h: the inputs of an archive, kept byte for byte among its members. */
#pragma once

#include "annotate/archive/container/members.h"

/* Adds the file at `*path`; or, if that is a saved run, the originals that it holds. One that
 * holds stack memory is left out, with a note, unless `keeps_memory`; it is then private.
 *
 * A pipe can be read only once, so it is copied first, and `*path` then names the copy, which lasts
 * as long as the program. Standard input is made to read its copy, and stays "-". */
bool originals_add(struct members *members, const char **path, bool keeps_memory,
                   struct diag *diag);
