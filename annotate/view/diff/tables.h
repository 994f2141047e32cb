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
    /* The rows that diff_listings wrote, which diff_tables then links to. NULL without listings. */
    struct strings *anchors;
};

/* Adds the headline, the two sides, and grids of the totals, functions and lines. */
void diff_tables(struct value *to, const struct diff_view *view);

struct wording diff_wording(const struct diff_view *view, struct arena *arena);
const char *diff_anchor(struct arena *arena, uint32_t file, const uint32_t lines[SIDES]);

static inline bool diff_shows_lines(const struct diff_view *view)
{
    return view->by == DIFF_BY_LINE || view->by == DIFF_BY_ALL;
}
