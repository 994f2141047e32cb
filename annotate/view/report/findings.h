/* findings.h: why the program is slow, in sentences. */
#pragma once

#include "annotate/analysis/query/selection.h"
#include "annotate/view/data/value.h"

struct stated_finding {
    const char *kind;              /* A word for scripts, as in "cache-misses". */
    const char *text;              /* One line, with the place and the evidence. */
    const char *hint;              /* What to try, in a few words; or "". */
    double share;                  /* Of the cost, from 0 to 1. */
    uint32_t function, file, line; /* Where it points, in the tally; 0 for what does not apply. */
};

/* Gives the percent-encoded URL of the place that a finding points to, or NULL. */
typedef const char *finding_link(void *context, const struct stated_finding *finding);

/* Adds `findings`: [{kind, text, hint, share, function, file, line, url}], with null for what is
 * unknown, and `has_findings`. The largest share comes first. The tally needs
 * TALLY_CALLS. `link` may be NULL. */
void findings_add(struct value *to, const struct selection *selection, finding_link *link,
                  void *context);
