/* own_diff.h: one metric compared as --own would have it, so that a change in library code stands
 * on the user's line that causes it. Does no I/O. */
#pragma once

#include "annotate/analysis/diff/run_diff.h"

enum own_reach {
    OWN_ALL_CAUSED,
    OWN_ONLY_INLINED, /* Each function keeps its self cost. */
};

struct own_diff {
    enum own_reach reach;
    const struct metric *whole;    /* The one that it was made from. */
    struct comparison *comparison; /* NULL if no line of the user's can be compared. */

    struct study studies[SIDES];
    struct metrics metrics;
    struct own_whole {
        struct study study; /* Only borrows its one profile. */
        struct tally *tally;
        struct measures measures;
    } wholes[SIDES];
};

/* For a metric that has places, which it borrows. `touched` is as for comparison_new. */
struct own_diff *own_diff_new(const struct metric *metric, enum own_reach reach,
                              const struct string_list *touched);
void own_diff_free(struct own_diff *own); /* Accepts NULL. */

/* Where one of its lines spends its cost, on the side where that is more, as own_lines_spent_in
 * words it. */
const char *own_diff_spent_in(struct arena *arena, struct own_diff *own, const struct mover *line);
