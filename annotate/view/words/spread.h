/* spread.h: how far the repeats behind a view lie apart. */
#pragma once

#include "annotate/analysis/diff/metrics.h"
#include "annotate/view/data/value.h"

/* repeats: for each tool that has any, {tool, event, runs, lowest, highest, sentence}. */
void spread_add(struct value *to, const struct study *study);

/* The study against itself; empty if it has one run. The caller frees `at`. */
struct metrics spread_of(const struct study *study);
/* "20.9 ms to 28.8 ms in 20 runs", for a figure of a shown profile; or NULL if it never varied. */
const char *spread_words(struct arena *arena, const struct metrics *spread,
                         const struct profile *profile, const char *name);
