/* prune.h: drops the records that resolving a profile of stacks has replaced. */
#pragma once

#include "parsers/model/profile.h"

/* Removes the functions and files that no stack leads to, which would show as empty rows.
 * Their ids change; those of locations do not. The profile must have no arcs. */
void prune_profile(struct profile *profile);
