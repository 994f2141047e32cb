#include "annotate/view/diff/check.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/export/github.h"
#include "annotate/export/junit.h"
#include "parsers/input/lines.h"

static const struct option option_budget = {
    .name = "budget",
    .argument = "RULE",
    .help = "As in 'Ir +2%' or 'D1mr 30% file io.c'; repeatable",
};
static const struct option option_budgets = {
    .name = "budgets",
    .argument = "FILE",
    .help = "Rules, one a line, with # comments; repeatable",
};
static const struct option option_baseline = {
    .name = "baseline",
    .argument = "OLD",
    .help = "The run that growth is measured from; repeat it for its shards",
};
static const struct option option_junit = {
    .name = "junit",
    .argument = "FILE",
    .help = "Also write the outcome as JUnit XML",
};
static const struct option option_github = {
    .name = "github",
    .help = "Also print annotations for GitHub Actions",
};

static bool read_rule_file(struct budget_rules *rules, const char *path, struct diag *diag)
{
    AUTO(buffer) text = {0};
    struct input *input = input_open(path, diag);
    bool ok = input && input_whole(input, &text) &&
              (!input->cut || diag_error(diag, path, 0, "the file was cut short")) &&
              budget_add_file(rules, buffer_span(&text), path, diag);
    input_close(input);
    return ok;
}

static bool read_rules(struct invocation *invocation, struct budget_rules *rules)
{
    bool ok = true;
    ARRAY_EACH (given, invocation->options)
        if (given->option == &option_budget)
            ok &= budget_add_rule(rules, span_of(given->value), invocation->diag);
        else if (given->option == &option_budgets)
            ok &= read_rule_file(rules, given->value, invocation->diag);
    return ok && (rules->all.count ||
                  arguments_refuse(invocation, "no budget; give --budget RULE or --budgets FILE"));
}

static bool print_outcomes(struct invocation *invocation, const struct check_view *view,
                           enum form form)
{
    struct value *data = value_new_object(&invocation->arena);
    if (output_is_records(form)) {
        check_records(data, view);
        return output_records(invocation, form, data);
    }
    check_rules(data, view);
    return output_template(invocation, form, "check", data);
}

static bool tell_ci(struct invocation *invocation, const struct check_view *view)
{
    const char *junit = argument_value(invocation, &option_junit);
    struct value *data = value_new_object(&invocation->arena);
    AUTO(buffer) out = {0};
    bool ok = true;
    check_rules(data, view);
    if (junit) {
        junit_write(data, &out);
        ok = output_write(invocation, junit, buffer_span(&out));
    }
    if (argument_given(invocation, &option_github)) {
        out.size = 0;
        github_write(data, &out);
        ok &= output_write(invocation, NULL, buffer_span(&out));
    }
    return ok;
}

/* CI must not show the results of an earlier run, or none, when this one could not be checked. */
static void add_failure(struct invocation *invocation, struct check_view *view)
{
    static const struct budget_rule whole = {.text = "check"};
    const char *cause = "failed";
    ARRAY_EACH (message, invocation->diag->messages)
        if (message->severity == SEVERITY_ERROR)
            cause = arena_printf(&invocation->arena, "%s%s%s", message->file ? message->file : "",
                                 message->file ? ": " : "", message->text);
    ARRAY_PUSH(view->outcomes,
               (struct budget_outcome){.rule = &whole, .result = BUDGET_REFUSED, .refusal = cause});
}

static enum status status_for(const struct check_view *view)
{
    enum budget_result worst = BUDGET_MET;
    ARRAY_EACH (outcome, view->outcomes)
        worst = MAX(worst, outcome->result);
    return worst == BUDGET_REFUSED    ? STATUS_FAILED
           : worst == BUDGET_EXCEEDED ? STATUS_EXCEEDED
                                      : STATUS_DONE;
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    struct check_view view = {.raw_names = argument_given(invocation, &option_raw_names)};
    if (!output_form(invocation, &form) || !output_look(invocation, &view.look))
        return STATUS_FAILED;
    if (form != FORM_TEXT && argument_given(invocation, &option_github))
        return command_status(
            arguments_refuse(invocation, "--github goes only with the text format"));

    struct string_list inputs[SIDES] = {argument_values(invocation, &option_baseline),
                                        invocation->operands};
    AUTO(budget_rules) rules = {0};
    AUTO(sides) sides = {0};
    const struct study *studies[SIDES] = {inputs[SIDE_OLD].count ? &sides.studies[SIDE_OLD] : NULL,
                                          &sides.studies[SIDE_NEW]};
    struct budget_judge *judge = NULL;
    if (read_rules(invocation, &rules) && input_load_sides(invocation, inputs, &sides))
        judge = budget_judge_new(studies, rules.all.count, &sides.touched, invocation->diag);
    if (judge)
        memcpy(view.studies, studies, sizeof studies);
    for (uint32_t i = 0; judge && i < rules.all.count; i++)
        ARRAY_PUSH(view.outcomes, budget_judge_rule(judge, &rules.all.at[i]));
    if (!judge || !print_outcomes(invocation, &view, form))
        add_failure(invocation, &view);
    enum status status = tell_ci(invocation, &view) ? status_for(&view) : STATUS_FAILED;

    free(view.outcomes.at);
    budget_judge_free(judge);
    return status;
}

const struct command command_check = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Hold a run against budgets, and exit 1 if it exceeds one",
    .example = "linelight check after/ --baseline before/ --budget 'Ir +2%'",
    .options = OPTIONS(&option_budget, &option_budgets, &option_baseline, &option_junit,
                       &option_github, &option_format, &option_old_source_dir, &option_old_binary,
                       FILTER_OPTIONS, &option_sizes, INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 1,
    .weighs_doubts = true,
    .run = run,
};
