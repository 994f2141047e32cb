/* scope.h: the part of a tally that --file and --function select, and what of it a listing has
 * shown so far. */
#pragma once

#include "annotate/view/words/wording.h"

struct scope {
    const struct tally *tally;
    bool filtered;
    bool *functions;         /* Named by a glob. All true if there is none. */
    bool *files;             /* Likewise. */
    bool *sites;             /* Those that pass both. */
    struct costs line_costs; /* Of those sites alone. */
    bool *shown_lines;
};

/* False, with a message, if a glob matches nothing. Call scope_free whatever the result. */
bool scope_make(struct scope *scope, const struct tally *tally,
                const struct string_list *file_globs, const struct string_list *function_globs,
                struct diag *diag);
void scope_free(struct scope *scope);

/* Adds a grid with a row for the cost that was shown, one for each cause of the rest, and the
 * total. */
void scope_accounts(struct value *to, const struct scope *scope, const struct selection *selection,
                    struct look look);
