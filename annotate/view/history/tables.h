/* tables.h: trends over saved runs, for people and for scripts. docs/history.md lists the data.
 * The results borrow text from the history and its functions. */
#pragma once

#include "annotate/analysis/history/tracks.h"
#include "annotate/view/diff/tables.h"

struct history_view {
    const struct history *history;
    const struct history_functions *functions;
    struct trends hot;
    struct look look;
    const struct span *diffs;         /* By run: the step that led to it, rendered; or empty. */
    const struct value *const *edits; /* By run: from history_step_edits, or NULL. */
};

/* Adds `runs`, and `columns` and `rows` as render/records.h takes them. */
void history_records(struct value *to, const struct history *history);

/* Adds the headline, a grid of the runs, and the steps between them. */
void history_tables(struct value *to, const struct history_view *view);
