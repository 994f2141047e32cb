#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/cli/tallied.h"
#include "annotate/render/prose/lines.h"
#include "annotate/view/listing/blocks.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/report/line_records.h"
#include "annotate/view/report/quickfix.h"
#include "annotate/view/report/top.h"
#include "annotate/view/words/spread.h"
#include "annotate/view/words/subject.h"

#include <math.h>

enum {
    DEFAULT_CONTEXT = 2,
    DEFAULT_ROWS = 75, /* With what stands around them, two screens. */
    SOURCELESS_ROWS = 6,
    ROWS_OF_A_TABLE_ALONE = 20,
    MOST_COLUMNS = 5,
    COLUMN_WIDTH = 12,
    WIDTH_BESIDE_COLUMNS = 40, /* For the mark, the share, the line's number and some source. */
};

static const struct option option_file = {
    .name = "file",
    .argument = "GLOB",
    .help = "Only the lines of these files; repeatable",
};
static const struct option option_function = {
    .name = "function",
    .argument = "GLOB",
    .help = "Only the cost of these functions; repeatable",
};
static const struct option option_context = {
    .name = "context",
    .argument = "N",
    .help = "Lines around the hot ones (2); 'all' shows whole files",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "So many functions with all their lines that have cost; 0 is every one",
};
static const struct option option_asm = {
    .name = "asm",
    .help = "Show the instructions under each line",
};

static bool read_options(struct invocation *invocation, struct listing_options *options)
{
    *options = (struct listing_options){
        .file_globs = argument_values(invocation, &option_file),
        .function_globs = argument_values(invocation, &option_function),
        .context = DEFAULT_CONTEXT,
        .instructions = argument_given(invocation, &option_asm),
    };
    if (span_is(span_of(argument_value(invocation, &option_context)), "all"))
        options->context = CONTEXT_ALL;
    else if (!argument_number(invocation, &option_context, &options->context))
        return false;
    if (!options->file_globs.count && !options->function_globs.count &&
        options->context != CONTEXT_ALL && !argument_given(invocation, &option_limit))
        options->most_rows = DEFAULT_ROWS;
    return argument_number(invocation, &option_limit, &options->limit) &&
           output_look(invocation, &options->look);
}

static bool read_form(struct invocation *invocation, enum form *form)
{
    static const struct option *const for_people[] = {&option_context, &option_limit, &option_asm};
    if (!output_form(invocation, form))
        return false;
    for (size_t i = 0; output_is_records(*form) && i < COUNT_OF(for_people); i++)
        if (argument_given(invocation, for_people[i]))
            return arguments_refuse(
                invocation,
                "--%s is for text and md; tsv, csv and json have a row for every line with cost",
                for_people[i]->name);
    if (*form == FORM_QUICKFIX &&
        (argument_given(invocation, &option_context) || argument_given(invocation, &option_asm)))
        return arguments_refuse(invocation,
                                "quickfix has single lines; it takes no --context or --asm");
    return true;
}

static void add_sourceless(struct value *data, struct top *top,
                           const struct listing_options *options)
{
    const double least_share = 0.01;
    const struct selection *selection = top->selection;
    uint32_t rows = top->ranking.count;
    if (value_is_true(value_get(data, "blocks")) && (options->most_rows || options->limit)) {
        for (rows = 0; rows < MIN(top->ranking.count, SOURCELESS_ROWS); rows++)
            if (fabs(measure_share(selection->rank, selection->tally, top->ranking.at[rows].self)) <
                least_share)
                break;
        top->limit = rows;
        top->may_lose_columns = true;
    } else {
        top->limit = options->most_rows ? ROWS_OF_A_TABLE_ALONE : options->limit;
    }
    if (!rows)
        value_add_null(data, "sourceless");
    else
        top_table(value_add_object(data, "sourceless"), top, options->look);
}

static bool add_listing(struct value *data, const struct selection *selection,
                        struct listing_options options, struct diag *diag)
{
    struct top top = {.selection = selection};
    options.sourceless = &top.ranking;
    if (!listing_add(data, selection, &options, diag))
        return false;
    add_sourceless(data, &top, &options);
    free(top.ranking.at);
    if (options.most_rows &&
        (value_is_true(value_get(data, "is_long")) || lead_tells_more(selection)))
        lead_add(data, &(struct lead){selection, options.look, .limit = LEAD_LINES});
    else
        value_add_null(data, "lead");
    return true;
}

static bool show(struct invocation *invocation, const struct selection *selection,
                 struct listing_options options, enum form form)
{
    if (form == FORM_QUICKFIX) {
        struct value *places = value_new_list(&invocation->arena);
        return quickfix_add_hot_lines(places, selection, &options, invocation->diag) &&
               output_quickfix(invocation, places);
    }
    struct value *data = value_new_object(&invocation->arena);
    wording_add_damage(data, selection->tally->study);
    spread_add(data, selection->tally->study);
    if (output_is_records(form)) {
        value_add_text(data, "tool", selection->rank->tool);
        value_add_text(data, "event", selection->rank->name);
        return line_records_add(data, selection, &options, invocation->diag) &&
               output_records(invocation, form, data);
    }
    if (subject_is_line_table(selection->tally) && !argument_given(invocation, &option_context)) {
        options.context = CONTEXT_ALL;
        options.most_rows = 0;
    }
    AUTO(annotation_index) annotations =
        annotation_index_of(selection->tally, form == FORM_TEXT ? prose_text : prose_markdown,
                            argument_value(invocation, &option_notes), invocation->diag);
    options.annotations = &annotations;
    wording_add_selection(data, selection, options.look);
    wording_add_advice(data, "advice", selection->tally);
    annotation_add_opening(data, &annotations);
    return add_listing(data, selection, options, invocation->diag) &&
           output_template(invocation, form, "annotate", data);
}

static uint32_t columns_within(size_t width)
{
    size_t room = MAX(width, (size_t)WIDTH_BESIDE_COLUMNS + COLUMN_WIDTH) - WIDTH_BESIDE_COLUMNS;
    return width ? (uint32_t)MIN(room / COLUMN_WIDTH, (size_t)MOST_COLUMNS) : MOST_COLUMNS;
}

static enum status run(struct invocation *invocation)
{
    struct listing_options options;
    enum form form;
    if (!read_options(invocation, &options) || !read_form(invocation, &form))
        return STATUS_FAILED;
    struct tallied_needs how = {
        .detail = options.instructions ? DETAIL_INSTRUCTIONS : DETAIL_LINES,
        .wants_sources = true,
        .tally_flags = output_is_records(form) ? TALLY_CALLS : TALLY_OWN,
        .most_columns = output_is_records(form) ? 0 : columns_within(options.look.width),
        .needs_code = true,
    };
    struct tallied tallied;
    bool ok = tallied_load(invocation, how, &tallied) &&
              show(invocation, &tallied.selection, options, form);
    tallied_free(&tallied);
    return command_status(ok);
}

const struct command command_annotate = {
    .name = "annotate",
    .operands = "INPUT...",
    .summary = "The hottest functions, with costs beside each source line",
    .example = "linelight annotate callgrind.out perf.data --function 'sort*' --asm",
    .options = OPTIONS(&option_file, &option_function, &option_context, &option_limit, &option_asm,
                       &option_event, &option_notes, &option_format_of_lines, FILTER_OPTIONS,
                       &option_sizes, INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 1,
    .run = run,
};
