/* addresses.h: what binaries add to a profile: lines, inline chains and instructions. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"

/* Gives each location that has an address and no line its file, line and inline chain. Where a
 * binary is missing, stripped or not the profiled one, it says so and leaves those as they are.
 * Locations that came with their lines get only chains, and those not in the system's libraries. */
void symbols_resolve(struct symbols *symbols, struct profile *profile);
