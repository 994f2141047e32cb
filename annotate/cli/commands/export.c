#include "annotate/analysis/graph/pruned_graph.h"
#include "annotate/archive/xml/model_write.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/cli/tallied.h"
#include "annotate/export/callgrind.h"
#include "annotate/export/dot.h"
#include "annotate/export/folded.h"
#include "annotate/export/json.h"
#include "annotate/export/pprof.h"

#include <unistd.h>

enum {
    DEFAULT_NODES = 40,
};
static const double DEFAULT_LEAST_SHARE = 0.005;

/* The choices are in the order of `targets`. */
static const struct option option_to = {
    .name = "to",
    .argument = "FORM",
    .choices = CHOICES("json", "xml", "callgrind", "folded", "dot", "pprof"),
    .help = "What to write",
};
static const struct option option_file = {
    .name = "output",
    .letter = 'o',
    .argument = "FILE",
    .help = "Write to this file, and not to standard output",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "Functions in a dot graph (40); 0 is every function and call",
};

struct job {
    struct invocation *invocation;
    struct tallied tallied;
    struct buffer out;
};

static bool write_json(struct job *job)
{
    export_json(&job->tallied.study, &job->out);
    return true;
}

static bool write_xml(struct job *job)
{
    return model_write(&job->tallied.study, NULL, &job->out, job->invocation->diag);
}

static const struct column *column_of(const struct job *job, const struct measure *measure)
{
    return &job->tallied.tally->columns.at[measure->column];
}

static void note_choice(struct job *job, const struct measure *measure, bool one_event)
{
    if (job->tallied.tally->parts.count > 1)
        diag_note(job->invocation->diag, NULL, 0,
                  "this form holds one tool, so it has only %s's %s; --event TOOL:NAME picks "
                  "another",
                  measure->tool, one_event ? measure->name : "profile");
}

static bool write_callgrind(struct job *job)
{
    const struct measure *measure = job->tallied.selection.rank;
    note_choice(job, measure, false);
    export_callgrind(column_of(job, measure)->profile, &job->out);
    return true;
}

/* Unless the user chooses, a tool that has stacks makes the better flame graph. */
static const struct measure *stacks_measure(const struct job *job)
{
    const struct selection *selection = &job->tallied.selection;
    if (!argument_given(job->invocation, &option_event))
        ARRAY_EACH (measure, selection->measures.all)
            if (column_of(job, measure)->profile->stacks.count)
                return measure;
    return selection->rank;
}

static bool write_folded(struct job *job)
{
    const struct measure *measure = stacks_measure(job);
    const struct column *column = column_of(job, measure);
    if (measure->kind != MEASURE_EVENT)
        return arguments_refuse(job->invocation,
                                "%s is derived, and folded stacks take an event that was recorded",
                                measure->name);
    note_choice(job, measure, true);
    if (!column->profile->stacks.count)
        diag_note(job->invocation->diag, NULL, 0,
                  "%s recorded no stacks, so each line is one function with its self cost; "
                  "'perf record -g' records them",
                  measure->tool);
    return export_folded(column->profile, (uint32_t)(column->event - column->profile->events.at),
                         &job->out);
}

static bool write_pprof(struct job *job)
{
    const struct measure *measure = stacks_measure(job);
    const struct column *column = column_of(job, measure);
    note_choice(job, measure, false);
    if (!column->profile->stacks.count)
        diag_note(job->invocation->diag, NULL, 0,
                  "%s recorded no stacks, so pprof gets each line's self cost, without callers",
                  measure->tool);
    return export_pprof(column->profile, column->event, &job->out, job->invocation->diag);
}

static bool write_dot(struct job *job)
{
    const struct selection *selection = &job->tallied.selection;
    struct dot_options options = {.most_nodes = DEFAULT_NODES};
    if (!argument_number(job->invocation, &option_limit, &options.most_nodes))
        return false;
    options.least_share = options.most_nodes ? DEFAULT_LEAST_SHARE : 0;
    const struct measure *measure = graph_measure(selection);
    if (measure == selection->rank)
        note_choice(job, measure, true);
    else
        diag_note(job->invocation->diag, NULL, 0, "%s recorded no calls, so the graph has %s's %s",
                  selection->rank->tool, measure->tool, measure->name);
    export_dot(selection, &options, &job->out);
    return true;
}

static const struct target {
    bool (*write)(struct job *job);
    bool one_tool, wants_labels;
    enum detail detail;
    unsigned tally_flags;
} targets[] = {
    {.write = write_json, .detail = DETAIL_INSTRUCTIONS},
    {.write = write_xml, .detail = DETAIL_INSTRUCTIONS},
    {.write = write_callgrind, .one_tool = true, .detail = DETAIL_INSTRUCTIONS},
    {.write = write_folded, .one_tool = true, .detail = DETAIL_LINES},
    {.write = write_dot, .one_tool = true, .detail = DETAIL_LINES, .tally_flags = TALLY_CALLS},
    {.write = write_pprof, .one_tool = true, .wants_labels = true, .detail = DETAIL_LINES},
};

static bool load(struct job *job, const struct target *target)
{
    struct invocation *invocation = job->invocation;
    if (!target->one_tool) {
        struct load whole = {
            .inputs = invocation->operands, .detail = target->detail, .wants_sources = true};
        return input_load(invocation, whole, &job->tallied.study);
    }
    struct tallied_needs how = {.detail = target->detail,
                                .tally_flags = target->tally_flags,
                                .wants_labels = target->wants_labels,
                                .needs_code = true};
    return tallied_load(invocation, how, &job->tallied);
}

static bool check_usage(struct invocation *invocation, const struct target *target)
{
    if (!argument_given(invocation, &option_to))
        return arguments_refuse(
            invocation, "say what to write: --to json, xml, callgrind, folded, dot or pprof");
    if (!target->one_tool && argument_given(invocation, &option_event))
        return arguments_refuse(invocation, "--to %s holds every event, so --event does not apply",
                                argument_value(invocation, &option_to));
    if (target->write != write_dot && argument_given(invocation, &option_limit))
        return arguments_refuse(invocation, "--limit applies only to --to dot");
    if (target->write == write_pprof && !argument_given(invocation, &option_file) &&
        isatty(STDOUT_FILENO))
        return arguments_refuse(invocation, "pprof is binary, so name a file with -o");
    if (span_ends(span_of(argument_value(invocation, &option_file)), "/"))
        return arguments_refuse(invocation, "an export is one file, so -o cannot name a folder");
    return true;
}

static enum status run(struct invocation *invocation)
{
    const struct target *target = &targets[argument_choice(invocation, &option_to)];
    struct job job = {.invocation = invocation};
    bool ok =
        check_usage(invocation, target) && load(&job, target) && target->write(&job) &&
        output_to(invocation, argument_value(invocation, &option_file), buffer_span(&job.out));
    buffer_free(&job.out);
    tallied_free(&job.tallied);
    return command_status(ok);
}

const struct command command_export = {
    .name = "export",
    .operands = "INPUT...",
    .summary = "The profile as JSON, XML, callgrind, pprof, folded stacks or dot",
    .example = "linelight export perf.data --to callgrind -o callgrind.out",
    .options = OPTIONS(&option_to, &option_file, &option_event, &option_limit, FILTER_OPTIONS,
                       &option_sizes, INPUT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
