/* stack_roots.h: measures how many sampled stacks reach the start of their program or thread. */
#pragma once

#include "parsers/model/profile.h"

/* Adds DOUBT_BROKEN_STACKS if too many do not. The profile's symbols must be resolved. */
void stack_roots_check(struct profile *profile);

/* Whether most stacks were printed from the root down, and so read upside down. */
bool stack_roots_come_first(const struct profile *profile);

/* How the unwinding of a sample went. */
enum stack_end {
    STACK_WHOLE,       /* Or there was nothing to unwind. */
    STACK_OUT_OF_COPY, /* The stack was deeper than perf's copy. */
    STACK_LOST,        /* A binary is missing, or does not say how to go on. */
    STACK_WITH_GAP,    /* Callers may be missing. An unknown frame stands for them. */
    STACK_ENDS
};

/* The same from what an unwinder knows: `ends` has the samples of each stack, by how they ended.
 * The profile's functions must have their names. */
void stack_roots_check_unwound(struct profile *profile, const struct costs *ends);
