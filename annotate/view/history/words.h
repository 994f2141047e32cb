/* words.h: how `history` words a run, a trend and a point of it. Each result is a constant
 * or lives in the arena. */
#pragma once

#include "annotate/view/history/tables.h"

/* "2026-03-01 10:00", and "1a2b3c4" with a + if the tree was edited. Either may be "". */
const char *history_run_date(struct arena *arena, const struct history_run *run);
const char *history_run_commit(struct arena *arena, const struct history_run *run);
/* In at most `width` columns, and then "(partial)" if it is. */
const char *history_run_label(struct arena *arena, const struct history_run *run, size_t width);

/* An event's name, with its unit unless its figures show that; or a function's, shortened. */
const char *history_trend_name(struct arena *arena, const struct trend *trend,
                               const struct history_view *view);
const char *history_track_name(struct arena *arena, const char *name,
                               const struct history_view *view);

/* "3.15M", or "n/a". */
const char *history_point_cost(struct arena *arena, const struct trend *trend, uint32_t run,
                               struct look look);
/* "+2.1%", "(+2.1%)" for noise, "same", "from 0", or "" where no earlier run has it. */
const char *history_point_change(struct arena *arena, const struct trend_point *point);
const char *history_change_words(struct arena *arena, const struct change *change);

/* jump, and what diff_add_verdict gives. */
void history_add_verdict(struct value *to, const struct trend_point *point);

/* first and last: the costs in the first and last run that have any figure; and overall, the change
 * between those, or ""; and several, false if they are one run. */
void history_add_span(struct value *to, const struct history_view *view, const struct trend *trend);
