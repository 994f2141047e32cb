/* markdown.h: the data of a Markdown report, at one of several lengths. */
#pragma once

#include "annotate/view/annotated/annotation_index.h"
#include "annotate/view/words/wording.h"

struct markdown_options {
    bool full;           /* Whole listings and long tables. */
    unsigned shortening; /* Otherwise from 0 to MOST_SHORTENING: each step leaves out more. */
    bool exact;
    const char *source_url; /* A pattern, or NULL. */
    const struct annotation_index *annotations;
};

enum {
    MOST_SHORTENING = 5,
};

/* Adds all but what preamble_add adds. The tally needs TALLY_CALLS. */
void markdown_add(struct value *to, const struct selection *selection,
                  const struct markdown_options *options);
