/* lead.h: the few lines of the user's that an output for people opens with. Needs TALLY_OWN. */
#pragma once

#include "annotate/view/words/wording.h"

enum {
    LEAD_LINES = 6, /* What fits above the rest of a first screen. */
};

struct lead {
    const struct selection *selection;
    struct look look;
    uint32_t limit;
    const char *source_url; /* A pattern for the `link` of each place, or NULL. */
};

/* Adds `lead`: a grid with `by` (the measure, in words), `has_library`, `has_estimates` and `rest`
 * (a sentence, or ""); or null if no line of the user's stands out. */
void lead_add(struct value *to, const struct lead *lead);

/* Whether a ranking by self cost would hide enough of what the user's lines cause to need one. */
bool lead_tells_more(const struct selection *selection);

/* On cost that reaches no line of the user's or lies in their headers, if that is much; else "". It
 * lives in the arena. */
const char *lead_rest(struct arena *arena, const struct selection *selection);
