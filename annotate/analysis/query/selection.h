/* selection.h: which measure ranks the rows, and which are shown beside it. */
#pragma once

#include "annotate/analysis/query/measures.h"

ARRAY_TYPE(measure_list, const struct measure *);

struct selection {
    const struct tally *tally;
    struct measures measures;
    const struct measure *rank;   /* It adds up. NULL if the inputs have only whole-run counters. */
    struct measure_list shown;    /* In the order of `measures`. Includes `rank`. */
    struct measure_list left_out; /* The rest. */
};

/* The first name ranks; with none, the first input's first event does. Two or more names, or
 * "all", choose the columns. Otherwise the few that matter are shown, `most` at the most; 0 shows
 * every event and nothing derived. False, with a message, for a name that is unknown.
 * Borrows the tally. Call selection_free whatever the result. */
bool selection_make(struct selection *selection, const struct tally *tally,
                    const struct string_list *names, uint32_t most, struct diag *diag);
void selection_free(struct selection *selection);
