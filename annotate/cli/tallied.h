/* tallied.h: the steps that most commands start with: load the operands, tally them, and choose
 * the events that --event names. */
#pragma once

#include "annotate/analysis/query/selection.h"
#include "annotate/load/inputs.h"

struct examination {
    enum detail detail;
    bool wants_sources;
    unsigned tally_flags;
    uint32_t most_columns; /* See selection_make. */
    bool needs_code;       /* Inputs that have only whole-run counters are an error. */
};

struct examined {
    struct study study;
    struct tally *tally;
    struct selection selection;
};

/* False, with a message, on failure. Call examined_free whatever the result. */
bool examine(struct invocation *invocation, struct examination how, struct examined *examined);
void examined_free(struct examined *examined);
