/* quickfix.h: places for an editor to jump through. Each function adds {path, found_as, line, text}
 * to the list `places`; `found_as` is the path from a source root, or "". Needs TALLY_OWN. */
#pragma once

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/listing/blocks.h"

/* The user's lines with the library code that they call, costliest first, down to where they are
 * cold. With globs, all that these select. False, with a message, if a glob matches nothing. */
bool quickfix_add_hot_lines(struct value *places, const struct selection *selection,
                            const struct listing_options *options, struct diag *diag);

/* Rows of lines, `limit` in all unless that is 0. With `leads`, the user's costliest
 * lines come first, as they do in text. */
void quickfix_add_ranking(struct value *places, const struct selection *selection,
                          struct ranking rows, enum rank_order order, uint32_t limit, bool leads);

/* Of the list that findings_add makes. */
void quickfix_add_findings(struct value *places, const struct tally *tally,
                           const struct value *findings);
