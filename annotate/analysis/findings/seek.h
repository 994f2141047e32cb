/* seek.h: what stands out in a study, in sentences. docs/findings.md has the rules. Does no I/O. */
#pragma once

#include "annotate/analysis/query/selection.h"

/* A function and a line of the tally. Either may be UNKNOWN. */
struct spot {
    uint32_t function, line;
};

struct finding {
    const char *kind;  /* A word for scripts, as in "cache-misses". */
    double share;      /* Of the cost, from 0 to 1: what ranks it. */
    struct spot place; /* What the user can edit, where that is known. */
    const char *text;  /* One line, with the place and the evidence. */
    const char *hint;  /* What to try, in a few words. */
    bool is_of_cpu;    /* It is about computing, so the more a run waits, the less it matters. */
};

ARRAY_TYPE(findings, struct finding);

/* Growth first, then the largest share. Borrows the selection, whose tally needs TALLY_OWN. Text
 * lives in the arena; the caller frees `at`. */
struct findings findings_seek(struct arena *arena, const struct selection *selection);
