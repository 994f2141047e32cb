/* place_wording.h: the names of a tally's rows, for people. Results live in the arena or tally. */
#pragma once

#include "annotate/analysis/tally/tables.h"

#define UNATTRIBUTED "(unattributed)"

/* A function's name in at most `width` columns, unless that is 0. */
const char *wording_name(struct arena *arena, const char *name, size_t width);
/* Likewise, but a tally's raw names stay whole. */
const char *wording_function(struct arena *arena, const struct tally *tally, uint32_t function,
                             size_t width);
/* For a sentence or a row that mentions a function in passing: "std::map::operator[]". */
const char *wording_function_briefly(struct arena *arena, const struct tally *tally,
                                     uint32_t function);
/* "grid.c:14", or "grid.c" for line 0, or "" for no file. */
const char *wording_place(struct arena *arena, const struct tally *tally, uint32_t file,
                          uint32_t line);
const char *wording_object(const struct tally *tally, uint32_t object);

/* Ends `text` with "..." if it would take more than `width` columns. 0 means no limit. */
const char *wording_clipped(struct arena *arena, struct span text, size_t width);
