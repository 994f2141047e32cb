/* chains.h: inline chains for a profile that has a line for every instruction, as callgrind's has.
 * Its own lines and real functions stay as they are, so no self cost moves. */
#pragma once

#include "annotate/symbols/resolve/fit.h"

/* Gives the placed spots of one object their chains. If the profiler found no lines in the object,
 * they get those too, and its functions their names. False, with nothing changed, if the binary has
 * other lines than the profile, and so is another build. */
bool chains_add(struct profile *profile, struct binary *binary, struct sightings spots,
                unsigned jobs);
