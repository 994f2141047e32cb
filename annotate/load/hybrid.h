/* hybrid.h: events that a CPU with several kinds of core splits over its PMUs. */
#pragma once

#include "parsers/model/profile.h"

/* Puts `cycles` before `cpu_atom/cycles/` and `cpu_core/cycles/` as their sum, so that it ranks in
 * their place; and likewise for any other event. Adds none that is there already. */
void hybrid_add_sums(struct profile *profile);
