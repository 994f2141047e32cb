/* selection.h: which measure ranks the rows, and which are shown beside it. */
#pragma once

#include "annotate/analysis/query/measures.h"

ARRAY_TYPE(measure_list, const struct measure *);

enum {
    TRUSTED_SAMPLES = 100 /* For a tool's shares to be trusted. */
};

/* Why a measure ranks. */
enum rank_reason {
    RANK_AS_GIVEN,    /* By name, or by the first input. */
    RANK_TIME,        /* It takes the place of the first, which is a simulated count. */
    RANK_FEW_SAMPLES, /* The first does, as too little time was sampled, */
    RANK_NO_CALLERS,  /* or as the job needs stacks that the time lacks. */
    RANK_WAITING,     /* The delay does, as the run mostly waits. */
};

struct selection {
    const struct tally *tally;
    struct measures measures;
    const struct measure *rank; /* It adds up. NULL if the inputs have only whole-run counters. */
    enum rank_reason reason;
    struct measure_list shown;    /* In the order of `measures`. Includes `rank`. */
    struct measure_list left_out; /* The rest. */
};

/* The first name ranks; with none, the first input's first event does. Two or more names, or
 * "all", choose the columns. Otherwise the few that matter are shown, `most` at the most; 0 shows
 * every event and nothing derived, for scripts. For people, sampled time ranks before Valgrind's
 * counts. False, with a message, for a name that is unknown.
 * Borrows the tally. Call selection_free whatever the result. */
bool selection_make(struct selection *selection, const struct tally *tally,
                    const struct string_list *names, uint32_t most, struct diag *diag);
/* Whether time took the place of a first event that knows more about calls than it does. */
bool selection_time_lacks_callers(const struct selection *selection);
/* In that case, makes the first event rank again. */
void selection_need_callers(struct selection *selection);
void selection_free(struct selection *selection);
