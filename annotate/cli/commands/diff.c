#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/view/diff/choices.h"
#include "annotate/view/diff/edits.h"
#include "annotate/view/diff/listings.h"
#include "annotate/view/diff/records.h"
#include "annotate/view/diff/remark.h"
#include "annotate/view/diff/tables.h"
#include "annotate/view/history/step.h"
#include "parsers/base/path.h"

enum {
    DEFAULT_LIMIT = 15,
    MOST_EDITS = 400,
    PAGE_WIDTH = 200,
    /* For each further event of a page. */
    EVENT_SOURCE_ROWS = 200,
    EVENT_BYTES = 150 * 1024,
};

/* The choices are in the order of enum diff_unit. */
static const struct option option_by = {
    .name = "by",
    .argument = "UNIT",
    .choices = CHOICES("function", "line", "total"),
    .help = "What a row is; text, Markdown and HTML otherwise show all three",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "Rows to show (15; all in TSV, CSV and JSON); 0 is every row",
};

/* A report gets published, so it names an input without the folders above it, if that is enough. */
static void name_sides(struct invocation *invocation, struct diff_view *view)
{
    const char *paths[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        paths[side] = path_normalise(&invocation->arena, invocation->operands.at[side]);
        view->names[side] = path_basename(paths[side]);
    }
    if (strcmp(view->names[SIDE_OLD], view->names[SIDE_NEW]) != 0)
        return;
    for (enum side side = 0; side < SIDES; side++)
        view->names[side] = arena_printf(
            &invocation->arena, "%s/%s",
            path_basename(path_folder(&invocation->arena, paths[side])), view->names[side]);
}

/* A command's view, and what it has to say of its own limits. */
struct page {
    struct invocation *invocation;
    struct diff_view view;
    uint32_t first_message; /* Those from here on are about the comparison, not its inputs. */
    const char *line_remark;
};

static void add_frame(struct value *data, const struct page *page)
{
    struct invocation *invocation = page->invocation;
    diff_add_messages(data, "remarks", invocation->diag, page->first_message, SEVERITY_NOTE);
    value_add_text(data, "line_remark", page->line_remark);
    const char *title = argument_value(invocation, &option_title);
    value_add_text(data, "title", title ? title : "What changed");
    value_add_bool(data, "has_title", title != NULL);
}

/* Lines that were asked for and cannot be compared are worth a warning, in place of a remark. */
static void remark_on_lines(struct invocation *invocation, struct page *page, enum form form)
{
    bool asked = page->view.by == DIFF_BY_LINE, is_loss;
    if (!asked && (page->view.by != DIFF_BY_ALL || output_is_records(form)))
        return;
    const char *remark = diff_line_remark(&invocation->arena, page->view.diff, &is_loss);
    if (remark && asked && is_loss)
        diag_warning(invocation->diag, NULL, 0, "%s", remark);
    else if (remark && output_is_records(form))
        diag_note(invocation->diag, NULL, 0, "%s", remark);
    else
        page->line_remark = remark;
}

/* Each shortening halves the rows. */
static bool fill_comment(void *context, struct value *data, unsigned shortening)
{
    const struct page *page = context;
    struct diff_view view = page->view;
    uint32_t rows = 2U * MOST_EDITS >> shortening;
    view.look.width = view.look.width ? view.look.width : PAGE_WIDTH;
    if (shortening)
        view.limit = view.limit ? MIN(view.limit, rows) : rows;
    add_frame(data, page);
    diff_tables(data, &view);
    diff_edits(data, &view, MIN(rows, (uint32_t)MOST_EDITS), rows / 8);
    output_add_globals(page->invocation, data);
    return rows > 1;
}

static bool write_comment(struct invocation *invocation, struct page *page)
{
    AUTO(buffer) out = {0};
    bool ok = output_render_within(invocation, "markdown/diff", OUTPUT_COMMENT_BYTES, fill_comment,
                                   page, &out);
    if (ok && out.size > OUTPUT_COMMENT_BYTES)
        diag_warning(invocation->diag, NULL, 0,
                     "the Markdown is longer than the %d bytes that a comment may have",
                     OUTPUT_COMMENT_BYTES);
    return ok && output_bytes(invocation, buffer_span(&out));
}

struct event_page {
    struct diff_view view;
    struct diag doubts;
};

static bool fill_event(void *context, struct value *data, unsigned shortening)
{
    const struct event_page *page = context;
    uint32_t rows = (uint32_t)EVENT_SOURCE_ROWS >> shortening;
    history_step(data, &page->view, rows, &page->doubts);
    return rows > 0;
}

/* It is rendered at once, so that only one further comparison is in memory at a time. */
static bool add_event_page(struct value *to, const struct page *page, struct diff_view view,
                           const struct metric *metric, uint32_t number)
{
    struct invocation *invocation = page->invocation;
    const char *name = choices_name(&invocation->arena, metric);
    struct run_diff diff;
    struct event_page own = {view, {0}};
    own.view.diff = &diff;
    own.view.anchor_prefix = arena_printf(&invocation->arena, "e%u-", number);
    for (uint32_t i = 0; i < page->first_message; i++)
        if (invocation->diag->messages.at[i].severity == SEVERITY_WARNING)
            diag_warning(&own.doubts, invocation->diag->messages.at[i].file, 0, "%s",
                         invocation->diag->messages.at[i].text);
    AUTO(buffer) out = {0};
    bool ok =
        (run_diff_make(&diff, view.diff->studies, &(struct string_list){.at = &name, .count = 1},
                       view.diff->touched, &own.doubts) ||
         diag_error(invocation->diag, NULL, 0, "cannot compare %s", name)) &&
        output_render_within(invocation, "html/diff-event", EVENT_BYTES, fill_event, &own, &out);
    value_add_copy(to, "page", buffer_span(&out));
    run_diff_free(&diff);
    diag_free(&own.doubts);
    return ok;
}

static bool add_other_events(struct value *data, const struct page *page, struct diff_view view)
{
    AUTO_FREE struct choices choices = choices_of(&view);
    struct value *list = choices_add(data, &view, &choices);
    uint32_t next = 0;
    VALUE_EACH (event, list) {
        if (!add_event_page(event, page, view, choices.at[next], next + 1))
            return false;
        next++;
    }
    return true;
}

static bool show(struct invocation *invocation, struct page *page, enum form form)
{
    struct diff_view view = page->view;
    remark_on_lines(invocation, page, form);
    if (form == FORM_MARKDOWN)
        return write_comment(invocation, page);
    struct value *data = value_new_object(&invocation->arena);
    add_frame(data, page);
    if (output_is_records(form)) {
        diff_records(data, &view);
        wording_add_damage(value_add_object(data, "old"), view.diff->studies[SIDE_OLD]);
        wording_add_damage(value_add_object(data, "new"), view.diff->studies[SIDE_NEW]);
        return output_records(invocation, form, data);
    }
    if (form == FORM_TEXT) {
        uint32_t limit = view.limit ? view.limit : UINT32_MAX;
        diff_edits(data, &view, MAX(limit, (uint32_t)MOST_EDITS), limit);
        diff_tables(data, &view);
    } else {
        view.look.width = PAGE_WIDTH;
        diff_page(data, view, DIFF_WHOLE_PAGE);
        if (!add_other_events(data, page, view))
            return false;
    }
    return output_template(invocation, form, "diff", data);
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    struct run_diff diff = {0};
    struct diff_view view = {.diff = &diff,
                             .by = argument_given(invocation, &option_by)
                                       ? (enum diff_unit)argument_choice(invocation, &option_by)
                                       : DIFF_BY_ALL,
                             .raw_names = argument_given(invocation, &option_raw_names)};
    if (!output_form(invocation, &form) || !output_look(invocation, &view.look))
        return STATUS_FAILED;
    view.limit = output_is_records(form) ? 0 : DEFAULT_LIMIT;
    if (!argument_number(invocation, &option_limit, &view.limit))
        return STATUS_FAILED;
    name_sides(invocation, &view);

    struct string_list inputs[SIDES] = {{.at = invocation->operands.at, .count = 1},
                                        {.at = invocation->operands.at + 1, .count = 1}};
    struct string_list events = argument_values(invocation, &option_event);
    struct sides sides;
    const struct study *studies[SIDES] = {&sides.studies[SIDE_OLD], &sides.studies[SIDE_NEW]};
    bool ok = input_load_sides(invocation, inputs, &sides);
    struct page page = {
        .invocation = invocation, .view = view, .first_message = invocation->diag->messages.count};
    const char *clock = ok && !events.count && !output_is_records(form)
                            ? choices_sound_clock(&invocation->arena, studies)
                            : NULL;
    if (clock)
        events = (struct string_list){.at = &clock, .count = 1};
    ok = ok && run_diff_make(&diff, studies, &events, &sides.touched, invocation->diag) &&
         show(invocation, &page, form);
    run_diff_free(&diff);
    sides_free(&sides);
    return command_status(ok);
}

const struct command command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "What changed between two runs, by total, function and line",
    .example = "linelight diff before/ after/ -o change.html",
    .options = OPTIONS(&option_by, &option_limit, &option_event, &option_format, &option_output,
                       &option_title, &option_old_source_dir, &option_old_binary, FILTER_OPTIONS,
                       INPUT_OPTIONS, TEXT_OPTIONS),
    .least_operands = 2,
    .most_operands = 2,
    .judges_self_cost = true,
    .run = run,
};
