/* tallied.h: the steps that most commands start with: load the operands, tally them, and choose
 * the events that --event names. */
#pragma once

#include "annotate/analysis/query/selection.h"
#include "annotate/cli/input.h"

struct tallied_needs {
    enum detail detail;
    bool wants_sources, wants_labels;
    unsigned tally_flags;
    uint32_t most_columns; /* See selection_make. */
    bool needs_code;       /* Inputs that have only whole-run counters are an error. */
    /* Unless --event says otherwise, the first tool for which this holds ranks. It may be NULL. */
    bool (*can_answer)(const struct profile *profile);
};

struct tallied {
    struct study study;
    struct tally *tally;
    struct selection selection;
};

/* False, with a message, on failure. Call tallied_free whatever the result. */
bool tallied_load(struct invocation *invocation, struct tallied_needs how, struct tallied *tallied);
void tallied_free(struct tallied *tallied);
