/* seek.h: what stands out in a study, as facts. docs/findings.md has the rules. Does no I/O. */
#pragma once

#include "annotate/analysis/query/selection.h"

enum finding_kind {
    FINDING_HOT_LINE,
    FINDING_HOT_FUNCTION,
    FINDING_CACHE_MISSES,
    FINDING_MISPREDICTS,
    FINDING_CHEAP_CALLS,
    FINDING_LIBRARY,
    FINDING_ALLOCATION,
    FINDING_IO,
    FINDING_PAGE_FAULTS,
    FINDING_KERNEL,
    FINDING_INSTRUMENTATION,
    FINDING_NO_SYMBOLS,
    FINDING_WAITING,
    FINDING_UNSEEN,
    FINDING_FEW_SAMPLES,
    FINDING_KIND_COUNT,
};

/* A function and a line of the tally. Either may be UNKNOWN. */
struct spot {
    uint32_t function, line;
};

/* A share of a measure's total. There is none if `measure` is NULL. */
struct portion {
    const struct measure *measure;
    double share;
};

/* What one spot has the system do. */
struct spending {
    struct spot spot;
    double share;
    bool traced;    /* The spot is the user's; else it is the system's own function. */
    bool estimated; /* It was shared out by the calls that another tool recorded. */
    bool indirect;  /* The callee is not for this purpose, but calls what is. */
    uint32_t callee;
    int64_t calls; /* 0 if unknown. */
};

/* What does not apply to a kind is zero. */
struct finding {
    enum finding_kind kind;
    double share; /* Of the cost: what ranks it. */
    struct spot spot;
    bool in_system;     /* The spot is not the user's. */
    struct spot caller; /* Where most calls of the spot's function come from. */
    struct portion own; /* What the spot has; or what a cause, such as allocation, takes in all. */

    struct spending spendings[2]; /* A cause's largest. The first is at `spot`. */

    uint32_t top_line; /* A hot function's costliest line, which has `top_share`. */
    double top_share;

    int64_t calls;
    const struct measure *call_measure; /* Of `call_cost`: instructions, or a time. */
    double call_cost;

    struct portion deeper, instructions; /* The spot's last-level misses, and its instructions. */
    double penalty;                      /* Of its misses, in cycles. */
    double rate;                         /* Misses for each of `attempts`. */
    const char *attempts;                /* As in "reads". NULL if there is no rate. */
    struct portion time;                 /* What samples blame on `time_line`, or the function. */
    uint32_t time_line;

    /* These are for findings about a whole run. */
    const char *tool;
    uint32_t run; /* 0 unless there are several. */
    const struct counter *counter;
    double seconds, out_of;
    double samples, margin;
};

struct findings {
    struct finding *at;
    uint32_t count, capacity;
};

/* The largest share first. Borrows the selection, whose tally needs TALLY_CALLS. The caller frees
 * `at`. */
struct findings findings_seek(const struct selection *selection);
