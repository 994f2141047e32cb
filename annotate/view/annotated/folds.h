/* folds.h: which lines are shown around those that matter, and which are folded away. */
#pragma once

#include "annotate/view/annotated/weights.h"
#include "annotate/view/words/quotes.h"

/* A whole file, as the page and the diff show it. */

struct stretch {
    uint32_t first, end; /* Rows, from 0. */
    bool open;
};

struct folds {
    struct stretch *at; /* Open and folded by turns. The caller frees it. */
    uint32_t count, capacity;
    uint32_t opened; /* The rows that took room. */
};

struct fold_rule {
    uint32_t context;  /* Rows on each side of one that matters. */
    uint32_t shortest; /* Fewer rows are not worth folding. */
    uint32_t room;     /* No more are opened once so many are. */
};

/* Opens the `wanted` rows of so many, in the order given. */
struct folds folds_of(uint32_t rows, struct weights wanted, struct fold_rule rule);

/* Excerpts, as the terminal shows them: one for each function, and each line only once. */

struct line_place {
    uint32_t file, number;
};

/* Set the first three, and leave the rest zero. Release it with fold_excerpts_free. */
struct fold_excerpts {
    struct quotes *quotes;
    uint32_t context;
    const bool *wanted; /* By line of the tally: some excerpt will show it. */
    ARRAY(struct line_place) shown;
    struct index index;
};

/* Marks a line as shown. False if it already was. */
bool fold_show(struct fold_excerpts *excerpts, struct line_place place);
/* How many lines were shown before this one, or NO_ID. */
uint32_t fold_shown_at(const struct fold_excerpts *excerpts, struct line_place place);
/* Whether a line of the tally has cost or calls. */
bool fold_line_matters(const struct tally *tally, uint32_t line);
/* Whether a line can be context: it exists, and no excerpt will want it or has had it. */
bool fold_is_spare(const struct fold_excerpts *excerpts, struct line_place place);

struct fold_window {
    uint32_t first, last; /* Line numbers. */
};

/* The lines to show for one that is wanted. What stands above `start`, its function's signature, is
 * no context for it. The window joins on to `previous`, the last line shown, over a small gap. */
struct fold_window fold_around(const struct fold_excerpts *excerpts, struct line_place wanted,
                               struct line_place start, struct line_place previous);
void fold_excerpts_free(struct fold_excerpts *excerpts);
