#include "annotate/view/report/calls.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/cli/tallied.h"

enum {
    DEFAULT_LIMIT = 12,
    DEFAULT_UP = 6,
    DEFAULT_DOWN = 4,
    MOST_LEVELS = 100,
};

static const struct option option_function = {
    .name = "function",
    .argument = "GLOB",
    .help = "The functions to start from; repeatable",
};
static const struct option option_up = {
    .name = "up",
    .argument = "N",
    .help = "Levels of callers (6); 0 shows none",
};
static const struct option option_down = {
    .name = "down",
    .argument = "N",
    .help = "Levels of callees (4); 0 shows none",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "Rows to show in each direction (12); 0 is every row",
};

struct question {
    struct string_list globs;
    uint32_t levels[DIRECTIONS], limit;
    enum form form;
    struct look look;
};

static bool read_question(struct invocation *invocation, struct question *question)
{
    uint32_t *levels = question->levels;
    if (!output_form(invocation, &question->form) || !output_look(invocation, &question->look) ||
        !argument_number(invocation, &option_up, &levels[TO_CALLERS]) ||
        !argument_number(invocation, &option_down, &levels[TO_CALLEES]) ||
        !argument_number(invocation, &option_limit, &question->limit))
        return false;
    if (!question->globs.count)
        return arguments_refuse(invocation, "say whose calls to show, with --function");
    if (MAX(levels[TO_CALLERS], levels[TO_CALLEES]) > MOST_LEVELS)
        return arguments_refuse(invocation, "--up and --down have a limit of %d levels",
                                MOST_LEVELS);
    return levels[TO_CALLERS] || levels[TO_CALLEES] ||
           arguments_refuse(invocation, "--up 0 and --down 0 leave nothing to show");
}

static bool knows_calls(const struct profile *profile)
{
    return profile->arcs.count || profile->stacks.count || profile_has(profile, TRAIT_EVERY_CALL);
}

static bool find_functions(struct invocation *invocation, const struct tally *tally,
                           struct string_list globs, struct id_list *functions)
{
    AUTO_FREE bool *named = memory_zeroed(tally->functions.count, sizeof *named);
    ARRAY_EACH (glob, globs) {
        bool found = false;
        for (uint32_t id = 1; id < tally->functions.count; id++)
            if (tally_function_matches(tally, id, *glob))
                found = named[id] = true;
        if (!found)
            return diag_error(
                invocation->diag, NULL, 0,
                "--function '%s' matches no function%s; 'linelight top --limit 0' lists them",
                *glob, tally->study->filtered ? " that the filter left" : "");
    }
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (named[id])
            ARRAY_PUSH(*functions, id);
    return true;
}

static bool show(struct invocation *invocation, const struct calls *calls, enum form form)
{
    const struct selection *selection = calls->selection;
    struct value *data = value_new_object(&invocation->arena);
    wording_add_damage(data, selection->tally->study);
    if (output_is_records(form)) {
        value_add_text(data, "tool", selection->rank->tool);
        value_add_text(data, "event", selection->rank->name);
        calls_records(data, calls);
        return output_records(invocation, form, data);
    }
    wording_add_selection(data, selection, calls->look);
    calls_tables(data, calls);
    return output_template(invocation, form, "calls", data);
}

static bool answer(struct invocation *invocation, const struct selection *selection,
                   const struct question *question)
{
    const struct tally *tally = selection->tally;
    AUTO_FREE struct id_list functions = {0};
    if (!knows_calls(tally_part_of(tally, selection->rank->column)->profile))
        return diag_error(
            invocation->diag, invocation->operands.at[0], 0,
            "%s did not record who called whom; use callgrind, or 'perf record --call-graph dwarf'",
            selection->rank->tool);
    if (!find_functions(invocation, tally, question->globs, &functions))
        return false;
    struct call_graph graph = graph_of(tally);
    /* Markdown drops ordinary spaces. */
    struct calls calls = {selection, .look = question->look,
                          .indent = question->form == FORM_MARKDOWN ? "\u2003" : "  "};
    for (enum direction direction = 0; direction < DIRECTIONS; direction++)
        if (question->levels[direction])
            calls.relatives[direction] = relatives_of(
                &graph, (struct relatives_query){selection->rank, functions, direction,
                                                 question->levels[direction], question->limit});
    bool ok = show(invocation, &calls, question->form);
    free(calls.relatives[TO_CALLERS].at);
    free(calls.relatives[TO_CALLEES].at);
    graph_free(&graph);
    return ok;
}

static enum status run(struct invocation *invocation)
{
    struct question question = {.globs = argument_values(invocation, &option_function),
                                .levels = {DEFAULT_UP, DEFAULT_DOWN},
                                .limit = DEFAULT_LIMIT};
    if (!read_question(invocation, &question))
        return STATUS_FAILED;
    struct tallied_needs how = {
        .detail = DETAIL_LINES,
        .wants_sources = !output_is_records(question.form),
        .tally_flags = TALLY_CALLS,
        .most_columns = output_is_records(question.form) ? 0 : 1,
        .needs_code = true,
        .can_answer = knows_calls,
    };
    AUTO(tallied) tallied = {0};
    if (!tallied_load(invocation, how, &tallied))
        return STATUS_FAILED;
    selection_need_callers(&tallied.selection);
    return command_status(answer(invocation, &tallied.selection, &question));
}

const struct command command_calls = {
    .name = "calls",
    .operands = "INPUT...",
    .summary = "A function's callers and callees, with the lines that call",
    .example = "linelight calls perf.data --function malloc --up 10 --down 0",
    .options = OPTIONS(&option_function, &option_up, &option_down, &option_limit, &option_event,
                       &option_format, FILTER_OPTIONS, &option_sizes, INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
