/* stack_roots.h: measures how many sampled stacks reach the start of their program or thread. */
#pragma once

#include "parsers/model/profile.h"

/* Adds DOUBT_BROKEN_STACKS if too many do not. The profile's symbols must be resolved. */
void stack_roots_check(struct profile *profile);
