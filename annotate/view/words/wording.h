/* wording.h: wording and data that every view shares. Results live in the arena, or in that of the
 * value that they are added to. */
#pragma once

#include "annotate/analysis/query/place_wording.h"
#include "annotate/analysis/query/selection.h"
#include "annotate/view/data/value.h"

/* How figures and names are written. */
struct look {
    bool exact;   /* Every digit. */
    size_t width; /* Columns to stay within, or 0 for no limit. */
};

/* Without tabs, control characters or blanks at its end: fit for a Markdown code block, where
 * nothing is escaped. */
const char *wording_printable(struct arena *arena, struct span text);

/* heat (0 to 5), marker, and hot, hotter and hottest: true for heat 3, 4 and 5 alone. */
void wording_add_heat(struct value *to, double share);

/* Adds an item for each doubt about the study. `of` names it among several, or is NULL. */
void wording_add_doubts(struct value *list, const struct study *study, const char *of);
/* Adds those as `doubts`, and two kinds of them again as `partial` and `skipped`. */
void wording_add_damage(struct value *to, const struct study *study);

/* ranked_by: {name, tool, title, meaning, reason, total, samples}, and left_out: the names of the
 * measures that are not shown, or "". */
void wording_add_selection(struct value *to, const struct selection *selection, struct look look);

/* What to do to get lines or sources, if the study lacks them: a list of sentences. */
void wording_add_advice(struct value *to, const char *key, const struct tally *tally);
