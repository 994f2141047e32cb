#include "annotate/cli/tallied.h"

#include "annotate/cli/options.h"

bool examine(struct invocation *invocation, struct examination how, struct examined *examined)
{
    *examined = (struct examined){0};
    struct load load = {
        .inputs = invocation->operands, .detail = how.detail, .wants_sources = how.wants_sources};
    if (!load_study(invocation, &load, &examined->study))
        return false;
    examined->tally = tally_new(&examined->study, how.tally_flags | name_flags(invocation));
    if (how.needs_code && !examined->tally->columns.count)
        return diag_error(invocation->diag, invocation->operands.at[0], 0,
                          "this holds totals for whole runs, and no costs by function or line; "
                          "'linelight summary' shows them");
    struct string_list names = option_values(invocation, &option_event);
    return selection_make(&examined->selection, examined->tally, &names, how.most_columns,
                          invocation->diag);
}

void examined_free(struct examined *examined)
{
    selection_free(&examined->selection);
    tally_free(examined->tally);
    study_free(&examined->study);
}
