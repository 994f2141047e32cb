/* tables.h: what changed between two runs, for people and for scripts. docs/diff.md lists the data.
 */
#pragma once

#include "annotate/view/diff/words.h"

enum diff_unit {
    DIFF_BY_FUNCTION,
    DIFF_BY_LINE,
    DIFF_BY_TOTAL,
    DIFF_BY_ALL, /* Records are then by function, or by line if the inputs name no function. */
};

struct diff_view {
    const struct run_diff *diff;
    const char *names[SIDES]; /* What to call a side that has no label. */
    enum diff_unit by;
    uint32_t limit; /* Rows in each table; 0 is all of them. */
    struct look look;
    bool raw_names;
    const char *anchor_prefix;     /* Where a page has several diffs; or NULL. */
    const struct strings *anchors; /* The rows of listings that tables can link to, or NULL. */
    const char **function_anchors; /* By function: one of those, or NULL. May be NULL. */
};

/* Adds the headline, the two sides, and grids of the totals, functions and lines. */
void diff_tables(struct value *to, const struct diff_view *view);

/* Those that get a row in the table of functions or of lines. The caller frees `at`. */
struct movers diff_shown_movers(const struct diff_view *view, enum mover_kind kind);

/* Adds a list of the texts of the messages of one severity, from the `first` on. */
void diff_add_messages(struct value *to, const char *key, const struct diag *diag, uint32_t first,
                       enum severity severity);

struct wording diff_wording(const struct diff_view *view, struct arena *arena);
const char *diff_anchor(struct arena *arena, const struct diff_view *view, uint32_t file,
                        uint32_t old_line, uint32_t new_line);

static inline bool diff_shows_lines(const struct diff_view *view)
{
    return view->by == DIFF_BY_LINE || view->by == DIFF_BY_ALL;
}
