#include "annotate/archive/originals.h"
#include "annotate/archive/pack.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/reporting.h"
#include "annotate/host/provenance.h"

static const struct option option_archive = {
    .name = "output",
    .letter = 'o',
    .argument = "FILE",
    .help = "The archive to write: " ARCHIVE_SUFFIXES,
};
static const struct option option_label = {
    .name = "label",
    .argument = "TEXT",
    .help = "A name for the run, which reports and the history show",
};
static const struct option option_no_inputs = {
    .name = "no-inputs",
    .help = "Leave out the original profiles; every command still works",
};
static const struct option option_stack_memory = {
    .name = "keep-stack-memory",
    .help = "Keep a perf.data that holds raw stack memory, secrets and all",
};

static bool add_originals(struct invocation *invocation, struct members *members)
{
    if (argument_given(invocation, &option_no_inputs))
        return true;
    ARRAY_EACH (path, invocation->operands)
        if (!originals_add(members, path, argument_given(invocation, &option_stack_memory),
                           invocation->diag))
            return false;
    return true;
}

static bool add_report(struct invocation *invocation, const struct study *study, enum form form,
                       const char *name, struct members *members)
{
    struct buffer page = {0};
    bool ok = reporting_render(invocation, study, form, &page);
    members_add_bytes(members, name, ROLE_REPORT, &page);
    return ok;
}

static bool save(struct invocation *invocation, const char *path, struct study *study,
                 struct members *members)
{
    struct moment now;
    struct load load = {.inputs = invocation->operands,
                        .detail = DETAIL_INSTRUCTIONS,
                        .wants_sources = true,
                        .wants_own_files = true,
                        .takes_timings = true};
    if (!provenance_now(&now, invocation->diag) || !add_originals(invocation, members) ||
        !input_load(invocation, load, study))
        return false;
    if (argument_given(invocation, &option_label))
        study->provenance.label = argument_value(invocation, &option_label);
    provenance_complete(study, now);
    return add_report(invocation, study, FORM_HTML, "report.html", members) &&
           add_report(invocation, study, FORM_MARKDOWN, "report.md", members) &&
           output_allowed(invocation) && pack_study(study, members, path, invocation->diag) &&
           pack_archive(members, path, now.seconds, invocation->diag);
}

static enum status run(struct invocation *invocation)
{
    const char *path = argument_value(invocation, &option_archive);
    if (!path || !pack_is_archive_name(path))
        return command_status(arguments_refuse(
            invocation, "archive needs -o and a name that ends in " ARCHIVE_SUFFIXES));
    AUTO(study) study = {0};
    AUTO(members) members = {0};
    bool ok = save(invocation, path, &study, &members);
    return command_status(ok);
}

const struct command command_archive = {
    .name = "archive",
    .operands = "INPUT...",
    .summary = "Save a run with its sources and its report",
    .example = "linelight archive run -o before.tar.gz --label 'before tiling'",
    .options = OPTIONS(&option_archive, &option_label, &option_no_inputs, &option_stack_memory,
                       REPORT_OPTIONS, &option_sizes, INPUT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
