#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/reporting.h"

static bool read_form(struct invocation *invocation, enum form *form)
{
    if (!argument_given(invocation, &option_output) && !argument_given(invocation, &option_format))
        return arguments_refuse(invocation, "report needs -o DIR/, -o FILE.html or -o FILE.md");
    if (!output_form(invocation, form))
        return false;
    return *form == FORM_MARKDOWN || *form == FORM_HTML || *form == FORM_SITE ||
           arguments_refuse(invocation,
                            "a report is HTML or Markdown; for text or tables, use 'annotate' "
                            "or 'top'");
}

static bool publish(struct invocation *invocation, const struct study *study, enum form form)
{
    if (form == FORM_SITE)
        return reporting_write_site(invocation, study, argument_value(invocation, &option_output));
    AUTO(buffer) out = {0};
    return reporting_render(invocation, study, form, &out) &&
           output_bytes(invocation, buffer_span(&out));
}

static enum status run(struct invocation *invocation)
{
    enum form form = FORM_HTML;
    if (!read_form(invocation, &form))
        return STATUS_FAILED;
    struct load load = {
        .inputs = invocation->operands,
        .detail = form == FORM_MARKDOWN ? DETAIL_LINES : DETAIL_INSTRUCTIONS,
        .labelling.wanted = true,
        .wants_sources = true,
        .takes_timings = true,
    };
    AUTO(study) study = {0};
    bool ok = input_load(invocation, load, &study) && publish(invocation, &study, form);
    return command_status(ok);
}

const struct command command_report = {
    .name = "report",
    .operands = "INPUT...",
    .summary = "A site (-o DIR/), one page (-o FILE.html) or Markdown (-o FILE.md)",
    .example = "linelight report callgrind.out perf.data -o site/ --notes notes.md",
    .options = OPTIONS(&option_output, &option_format, &option_full, REPORT_OPTIONS, FILTER_OPTIONS,
                       &option_sizes, INPUT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
