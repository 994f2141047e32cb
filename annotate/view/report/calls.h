/* calls.h: the callers and callees of some functions, for scripts and for people. */
#pragma once

#include "annotate/analysis/graph/relatives.h"
#include "annotate/view/words/wording.h"

struct calls {
    const struct selection *selection;
    struct relatives relatives[DIRECTIONS]; /* Either may be empty. */
    struct look look;
    const char *indent; /* For one level. */
};

/* Adds `columns` and `rows`, as render/records.h takes them. */
void calls_records(struct value *to, const struct calls *calls);

/* Adds `trees`, a grid for each direction, whose rows also have heat; and `has_estimates`. */
void calls_tables(struct value *to, const struct calls *calls);
