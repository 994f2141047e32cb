/* prune.h: drops the records that resolving a profile has replaced. */
#pragma once

#include "parsers/model/profile.h"

/* Removes the functions and files that no cost or call leads to, which would show as empty rows.
 * Their ids change; those of locations do not. */
void prune_profile(struct profile *profile);
