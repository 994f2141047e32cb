/* level.h: makes two studies alike in what they know of inlining, before they are compared. */
#pragma once

#include "parsers/model/study.h"

/* A run lacks the chains of chains.h if its program was gone or rebuilt when it was read or saved.
 * This takes them out of the other side too, as inclusive cost would differ for that reason alone.
 * Ids of files and functions change. */
void level_inline_chains(struct study *one, struct study *other);
