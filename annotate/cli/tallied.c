#include "annotate/cli/tallied.h"

#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"

bool tallied_load(struct invocation *invocation, struct tallied_needs how, struct tallied *tallied)
{
    *tallied = (struct tallied){0};
    struct load load = {.inputs = invocation->operands,
                        .detail = how.detail,
                        .wants_sources = how.wants_sources,
                        .labelling.wanted = how.wants_labels};
    if (!input_load(invocation, load, &tallied->study))
        return false;
    tallied->tally = tally_new(&tallied->study, how.tally_flags | input_name_flags(invocation));
    if (how.needs_code && !tallied->tally->columns.count)
        return diag_error(invocation->diag, invocation->operands.at[0], 0,
                          "this holds totals for whole runs, and no costs by function or line; "
                          "'linelight summary' shows them");
    struct string_list names = argument_values(invocation, &option_event);
    return selection_make(&tallied->selection, tallied->tally, &names, how.most_columns,
                          invocation->diag);
}

void tallied_free(struct tallied *tallied)
{
    selection_free(&tallied->selection);
    tally_free(tallied->tally);
    study_free(&tallied->study);
}
