/* fold.h: joins the instructions of each line, once their addresses have given inline chains. */
#pragma once

#include "parsers/model/profile.h"

/* Locations that differ only in their address become one, without it, and ids change. Those that
 * make calls stay apart, so that every arc does. A profile with stacks, labels or jumps is left as
 * it is. */
void fold_addresses(struct profile *profile);
