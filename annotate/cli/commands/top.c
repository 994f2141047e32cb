#include "annotate/view/report/top.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/cli/tallied.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/report/quickfix.h"
#include "annotate/view/threads/table.h"
#include "annotate/view/words/spread.h"

enum {
    DEFAULT_LIMIT = 20,
    MOST_COLUMNS = 4,
    BY_THREAD = BY_OBJECT + 1,
};

/* The choices are in the order of enum rank_by and enum rank_order. */
static const struct option option_by = {
    .name = "by",
    .argument = "UNIT",
    .choices = CHOICES("function", "line", "file", "object", "thread"),
    .help = "What a row is",
};
static const struct option option_sort = {
    .name = "sort",
    .argument = "KEY",
    .choices = CHOICES("self", "inclusive", "calls"),
    .help = "What orders the rows",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "Rows to show (20); 0 is every row, those without cost too",
};

static void note_if_unsortable(struct invocation *invocation, const struct top *top,
                               enum rank_order order)
{
    const struct measure *measure = top->selection->rank;
    bool sortable = order == ORDER_SELF;
    ARRAY_EACH (row, top->ranking)
        sortable = sortable ||
                   (order == ORDER_CALLS
                        ? row->calls > 0
                        : ranking_has_part(row->inclusive_known, top->selection->tally, measure));
    if (!sortable)
        diag_note(invocation->diag, NULL, 0,
                  "%s gives no %s here, so the rows are sorted by self cost", measure->tool,
                  order == ORDER_CALLS ? "call counts" : "inclusive cost");
}

static bool show(struct invocation *invocation, struct top *top, enum form form, struct look look)
{
    const struct selection *selection = top->selection;
    enum rank_order order = (enum rank_order)argument_choice(invocation, &option_sort);
    top->ranking = ranking_of(selection->tally, selection->rank, top->by, order);
    note_if_unsortable(invocation, top, order);
    bool leads = top->by == BY_LINE && order == ORDER_SELF && !output_is_records(form) &&
                 lead_tells_more(selection);
    if (form == FORM_QUICKFIX) {
        struct value *places = value_new_list(&invocation->arena);
        quickfix_add_ranking(places, selection, top->ranking, order, top->limit, leads);
        return output_quickfix(invocation, places);
    }
    struct value *data = value_new_object(&invocation->arena);
    wording_add_damage(data, selection->tally->study);
    spread_add(data, selection->tally->study);
    if (output_is_records(form)) {
        value_add_text(data, "tool", selection->rank->tool);
        value_add_text(data, "event", selection->rank->name);
        top_records(data, top);
        return output_records(invocation, form, data);
    }
    wording_add_selection(data, selection, look);
    if (top->by == BY_LINE)
        wording_add_advice(data, "advice", selection->tally);
    else
        value_add_list(data, "advice");
    if (leads)
        lead_add(data, &(struct lead){selection, look, .limit = LEAD_LINES});
    else
        value_add_null(data, "lead");
    top_table(data, top, look);
    return output_template(invocation, form, "top", data);
}

static bool show_threads(struct invocation *invocation, struct thread_table table, enum form form)
{
    const struct selection *selection = table.selection;
    const struct profile *profile =
        tally_part_of(selection->tally, selection->rank->column)->profile;
    if (!threads_are_known(profile) && selection->tally->study->filtered &&
        profile_has(profile, TRAIT_EVERY_CALL))
        return diag_error(
            invocation->diag, invocation->operands.at[0], 0,
            "%s's calls are added up over its threads, so a filter cannot keep them "
            "apart; leave out the filter, or give one thread's file without --by thread",
            selection->rank->tool);
    if (!threads_are_known(profile))
        return diag_error(invocation->diag, invocation->operands.at[0], 0,
                          "the %s profile has no threads; " THREADS_ADVICE, selection->rank->tool);
    AUTO(thread_costs) costs = thread_costs_of(selection->tally, selection->rank);
    table.costs = &costs;
    struct value *data = value_new_object(&invocation->arena);
    wording_add_damage(data, selection->tally->study);
    if (output_is_records(form)) {
        value_add_text(data, "tool", selection->rank->tool);
        value_add_text(data, "event", selection->rank->name);
        thread_table_records(data, &table);
        return output_records(invocation, form, data);
    }
    wording_add_selection(data, selection, table.look);
    thread_table_grid(data, &table);
    return output_template(invocation, form, "threads", data);
}

static bool rank_threads(struct invocation *invocation, enum form form, struct look look)
{
    bool for_people = !output_is_records(form);
    struct tallied_needs how = {
        .detail = for_people ? DETAIL_LINES : DETAIL_FUNCTIONS,
        .wants_sources = for_people,
        .wants_labels = true,
        .can_answer = threads_are_known,
        .tally_flags = for_people ? TALLY_LINES : 0,
        .most_columns = for_people ? MOST_COLUMNS : 0,
        .needs_code = true,
    };
    struct thread_table table = {.limit = DEFAULT_LIMIT, .look = look};
    if (!argument_number(invocation, &option_limit, &table.limit))
        return false;
    if (argument_choice(invocation, &option_sort) == ORDER_CALLS)
        return arguments_refuse(invocation, "threads have no calls to sort by");
    AUTO(tallied) tallied = {0};
    table.selection = &tallied.selection;
    return tallied_load(invocation, how, &tallied) && show_threads(invocation, table, form);
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    struct look look;
    struct top top = {.by = (enum rank_by)argument_choice(invocation, &option_by),
                      .limit = DEFAULT_LIMIT};
    if (!output_form(invocation, &form) || !output_look(invocation, &look) ||
        !argument_number(invocation, &option_limit, &top.limit))
        return STATUS_FAILED;
    if (form == FORM_QUICKFIX && top.by != BY_LINE)
        return command_status(arguments_refuse(invocation, "--format quickfix needs --by line"));
    if (argument_choice(invocation, &option_by) == BY_THREAD)
        return command_status(rank_threads(invocation, form, look));
    struct tallied_needs how = {
        .detail = top.by == BY_LINE ? DETAIL_LINES : DETAIL_FUNCTIONS,
        .wants_sources = top.by == BY_LINE && !output_is_records(form),
        .tally_flags = top.by == BY_LINE       ? (output_is_records(form) ? TALLY_LINES : TALLY_OWN)
                       : top.by == BY_FUNCTION ? 0
                                               : TALLY_GROUPS,
        .most_columns = output_is_records(form) ? 0 : MOST_COLUMNS,
        .needs_code = true,
    };
    struct tallied tallied;
    top.selection = &tallied.selection;
    bool ok = tallied_load(invocation, how, &tallied);
    if (ok && argument_choice(invocation, &option_sort) == ORDER_INCLUSIVE)
        selection_need_callers(&tallied.selection);
    ok = ok && show(invocation, &top, form, look);
    free(top.ranking.at);
    tallied_free(&tallied);
    return command_status(ok);
}

const struct command command_top = {
    .name = "top",
    .operands = "INPUT...",
    .summary = "The costliest functions, lines, files, objects or threads",
    .example = "linelight top callgrind.out --by line --limit 10",
    .options =
        OPTIONS(&option_by, &option_sort, &option_limit, &option_event, &option_format_of_lines,
                FILTER_OPTIONS, &option_sizes, INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
