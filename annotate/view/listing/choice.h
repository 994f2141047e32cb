/* choice.h: which lines a listing shows, under which functions, and in what order. */
#pragma once

#include "annotate/analysis/query/ranking.h"

struct lister;

enum {
    CHOICE_HEADING_ROWS = 6 /* What a block takes besides its lines. */
};

struct choice {
    bool only_own;            /* Library code has no lines here: it counts on those that call it. */
    bool *wanted;             /* By line. Other lines are context at most. */
    uint32_t *homes;          /* By line: the function with most of its cost. */
    uint32_t rows;            /* About how many the wanted lines take, where that is limited. */
    uint32_t *sites;          /* Those in scope, grouped by the function whose block has them. */
    uint32_t *first_site;     /* By function, and one more. */
    struct ranking functions; /* Costliest first, with the library code that they call. */
};

/* Fills the lister's choice, once its scope and style are set. Release it with choice_free. */
void choice_make(struct lister *lister);
void choice_free(struct choice *choice);

static inline struct id_list choice_sites_of(const struct choice *choice, uint32_t function)
{
    uint32_t first = choice->first_site[function];
    return (struct id_list){.at = choice->sites + first,
                            .count = choice->first_site[function + 1] - first};
}

/* Whether a function has a line that could be shown. */
bool choice_has_lines(const struct lister *lister, uint32_t function);
