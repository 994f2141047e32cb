/* findings.h: why the program is slow, in sentences. */
#pragma once

#include "annotate/analysis/selection.h"
#include "parsers/base/arena.h"

struct stated_finding {
    const char *kind;              /* A word for scripts, as in "cache-misses". */
    const char *text;              /* One line, with the place and the evidence. */
    const char *hint;              /* What to try, in a few words; or "". */
    double share;                  /* Of the cost, from 0 to 1. */
    uint32_t function, file, line; /* Where it points, in the tally; 0 for what does not apply. */
};

struct stated_findings {
    struct stated_finding *at;
    uint32_t count;
};

/* The largest share first. The tally needs TALLY_CALLS. Everything lives in the arena. */
struct stated_findings findings_of(struct arena *arena, const struct selection *selection);
