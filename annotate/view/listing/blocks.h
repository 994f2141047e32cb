/* blocks.h: the hottest functions beside their source, as aligned text. Each source line is shown
 * once, with all of its cost, under the hottest function that has a share in it. */
#pragma once

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/annotated/annotation_index.h"
#include "annotate/view/words/wording.h"

#define CONTEXT_ALL UINT32_MAX

struct listing_options {
    struct look look;
    struct string_list file_globs, function_globs;
    uint32_t context;   /* Lines around those with cost. CONTEXT_ALL gives whole files. */
    uint32_t limit;     /* Blocks, or 0 for all. */
    uint32_t most_rows; /* Roughly. The hottest lines fill them. With 0, no line is folded away. */
    bool instructions;
    const char *source_url; /* A pattern, or NULL. */
    const struct annotation_index *annotations;
    /* If not NULL, it gets the functions that have no lines to show. The caller frees `at`. */
    struct ranking *sourceless;
};

/* Adds `blocks` (see excerpt.h); `accounts`, a grid of the cost shown and not shown, by cause;
 * `shown_share`, which is null unless library code adds to that; and `is_folded` and `is_long`.
 * The tally needs TALLY_CALLS, or to lead with the user's lines TALLY_OWN. False, with a message,
 * if a glob matches nothing. */
bool listing_add(struct value *to, const struct selection *selection,
                 const struct listing_options *options, struct diag *diag);
