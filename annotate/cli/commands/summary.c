#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/cli/tallied.h"
#include "annotate/view/report/findings.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/report/quickfix.h"
#include "annotate/view/report/totals.h"
#include "annotate/view/words/spread.h"

static bool has_only_totals(enum form form)
{
    return form == FORM_TSV || form == FORM_CSV;
}

static bool show(struct invocation *invocation, const struct tallied *tallied, enum form form)
{
    struct value *data = value_new_object(&invocation->arena);
    wording_add_damage(data, &tallied->study);
    spread_add(data, &tallied->study);
    if (!has_only_totals(form))
        findings_add(data, &tallied->selection, NULL, NULL);
    if (output_is_records(form)) {
        totals_records(data, &tallied->selection.measures);
        return output_records(invocation, form, data);
    }
    if (form == FORM_QUICKFIX) {
        struct value *places = value_new_list(&invocation->arena);
        quickfix_add_ranking(places, &tallied->selection, (struct ranking){0}, ORDER_SELF, 0,
                             tallied->selection.rank != NULL);
        quickfix_add_findings(places, tallied->tally, value_get(data, "findings"));
        return output_quickfix(invocation, places);
    }
    struct lead lead = {&tallied->selection, .limit = LEAD_LINES};
    if (!output_look(invocation, &lead.look))
        return false;
    lead_add(data, &lead);
    totals_add_provenance(data, &tallied->study.provenance);
    totals_tables(data, &tallied->selection.measures);
    return output_template(invocation, form, "summary", data);
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    if (!output_form(invocation, &form))
        return STATUS_FAILED;
    bool totals_only = has_only_totals(form);
    struct tallied_needs how = {
        .detail = totals_only ? DETAIL_FUNCTIONS : DETAIL_LINES,
        .wants_sources = !totals_only,
        .tally_flags = totals_only ? 0 : TALLY_OWN,
        .wants_labels = !totals_only,
        .most_columns = output_is_records(form) ? 0 : 1,
    };
    struct tallied tallied;
    bool ok = tallied_load(invocation, how, &tallied) && show(invocation, &tallied, form);
    tallied_free(&tallied);
    return command_status(ok);
}

const struct command command_summary = {
    .name = "summary",
    .operands = "INPUT...",
    .summary = "Totals, derived ratios and findings",
    .example = "linelight summary cachegrind.out",
    .options = OPTIONS(&option_event, &option_format_of_lines, FILTER_OPTIONS, &option_sizes,
                       INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
