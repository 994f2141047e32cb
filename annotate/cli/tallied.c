#include "annotate/cli/tallied.h"

#include "annotate/cli/arguments.h"
#include "annotate/cli/options.h"

static bool select_answering(struct invocation *invocation, struct tallied_needs how,
                             struct tallied *tallied)
{
    struct selection *selection = &tallied->selection;
    const struct measure *measure =
        measures_find_where(&selection->measures, selection->rank, how.can_answer);
    if (!measure || measure == selection->rank)
        return true;
    const char *name = arena_printf(&invocation->arena, "%s:%s", measure->tool, measure->name);
    selection_free(selection);
    return selection_make(selection, tallied->tally, &(struct string_list){&name, 1, 1},
                          how.most_columns, invocation->diag);
}

bool tallied_load(struct invocation *invocation, struct tallied_needs how, struct tallied *tallied)
{
    *tallied = (struct tallied){0};
    struct load load = {.inputs = invocation->operands,
                        .detail = how.detail,
                        .wants_sources = how.wants_sources,
                        .labelling.wanted = how.wants_labels};
    if (!input_load(invocation, load, &tallied->study))
        return false;
    tallied->tally =
        tally_new(&tallied->study, how.tally_flags | TALLY_SIZES | input_name_flags(invocation));
    if (how.needs_code && !tallied->tally->columns.count)
        return diag_error(invocation->diag, invocation->operands.at[0], 0,
                          "this holds totals for whole runs, and no costs by function or line; "
                          "'linelight summary' shows them");
    struct string_list names = argument_values(invocation, &option_event);
    return selection_make(&tallied->selection, tallied->tally, &names, how.most_columns,
                          invocation->diag) &&
           (names.count || !how.can_answer || select_answering(invocation, how, tallied));
}

void tallied_free(struct tallied *tallied)
{
    selection_free(&tallied->selection);
    tally_free(tallied->tally);
    study_free(&tallied->study);
}
