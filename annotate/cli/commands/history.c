/* Reads the runs two at a time, for their dates and totals and to compare each with the one before.
 * Their order and the ranking event are only known at the end, so some may be read again. */
#include "annotate/archive/saved_run.h"
#include "annotate/cli/arguments.h"
#include "annotate/cli/commands.h"
#include "annotate/cli/input.h"
#include "annotate/cli/options.h"
#include "annotate/cli/output.h"
#include "annotate/host/files.h"
#include "annotate/host/parallel.h"
#include "annotate/view/history/charts.h"
#include "annotate/view/history/step.h"
#include "annotate/view/history/tables.h"

enum {
    DEFAULT_JUMP_PERCENT = 2,
    DEFAULT_CHARTS = 12,
    PAGE_WIDTH = 200,
    /* These keep the page small enough to open and to mail. The largest steps come first. */
    STEPS_WITH_DIFF = 200,
    STEPS_WITH_SOURCE = 20,
    STEP_TABLE_ROWS = 8,
    STEP_SOURCE_ROWS = 300,
    STEP_BYTES = 150 * 1024,
};

static const struct option option_jump = {
    .name = "jump",
    .argument = "PERCENT",
    .help = "The least change from the run before that is a jump (2)",
};
static const struct option option_limit = {
    .name = "limit",
    .argument = "N",
    .help = "Functions to chart on the page (12); 0 is all that ever took 1% of a run",
};

/* The steps through the runs in one order, by one event. */
struct course {
    const char *event; /* NULL once it is given up. */
    struct history_functions functions;
    struct diag messages;
    struct strings doubted; /* The warnings among them. */
    bool is_complete;
};

struct walk {
    struct invocation *invocation;
    struct history history;
    struct course course;
    struct look look;
    struct span *diffs;         /* By run. NULL unless a page is wanted. */
    const struct value **edits; /* By run. */
    bool failed;                /* To render a step. */
};

struct pair {
    uint32_t runs[SIDES]; /* The old one is NO_ID for the first. */
    const struct study *before, *after;
    uint32_t source_rows;
};

static void course_free(struct course *course)
{
    history_functions_free(&course->functions);
    diag_free(&course->messages);
    strings_free(&course->doubted);
}

static bool read_threshold(struct invocation *invocation, double *threshold)
{
    const char *text = argument_value(invocation, &option_jump);
    struct decimal percent = {DEFAULT_JUMP_PERCENT, 0};
    struct span digits = span_of(text);
    digits.size -= span_ends(digits, "%");
    if (text && (!decimal_parse(digits, &percent) || percent.units < 0))
        return arguments_refuse(invocation, "--jump takes a percentage such as 5 or 0.5, not '%s'",
                                text);
    *threshold = decimal_to_double(percent) / 100;
    return true;
}

/* No sources are sought: those on the disk belong to one run at most. */
static bool load_run(struct invocation *invocation, const char *path, struct members *unpacked,
                     struct study *study)
{
    struct load load = {.inputs = {.at = &path, .count = 1},
                        .unpacked = unpacked,
                        .detail = DETAIL_LINES,
                        .old_side = true};
    return input_load(invocation, load, study);
}

static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* A gmon.out has only addresses, and the program on the disk is that of one run at most. */
static bool stands_alone(const struct study *study, const char *path, struct diag *diag)
{
    const struct profile *gprof = study_profile_with(study, TRAIT_NEEDS_NAMES);
    if (gprof && !gprof->saved)
        ARRAY_EACH (location, gprof->locations)
            if (location->address_kind != ADDRESS_NONE)
                return diag_error(diag, path, 0,
                                  "a gmon.out needs the very build that wrote it; save each run "
                                  "with 'linelight archive', and give the archives");
    return true;
}

static void pass_on_errors(const struct diag *from, const char *path, struct diag *to)
{
    ARRAY_EACH (message, from->messages)
        if (message->severity == SEVERITY_ERROR)
            diag_report(to, SEVERITY_ERROR, message->file ? message->file : path, message->line,
                        "%s", message->text);
}

/* Its warnings were given the first time. */
static bool reload_run(struct invocation *invocation, const char *path, struct study *study)
{
    struct diag *heard = invocation->diag, quiet = {0};
    invocation->diag = &quiet;
    bool ok = load_run(invocation, path, NULL, study);
    invocation->diag = heard;
    pass_on_errors(&quiet, path, heard);
    diag_free(&quiet);
    return ok;
}

static void note_doubts(struct course *course, const char *path, const struct diag *doubts)
{
    pass_on_errors(doubts, path, &course->messages);
    ARRAY_EACH (message, doubts->messages) {
        uint32_t known = course->doubted.texts.count;
        if (message->severity == SEVERITY_WARNING &&
            strings_id(&course->doubted, span_of(message->text)) == known)
            diag_warning(&course->messages, path, 0, "%s", message->text);
    }
}

/* How many steps matter more: those that changed more, and later ones that changed as much. */
static uint32_t steps_ahead_of(const struct history *history, uint32_t run)
{
    const struct trend_point *points = history_rank(history)->points;
    double own = history_weight(&points[run].change);
    uint32_t count = 0;
    for (uint32_t other = 0; other < history->runs.count; other++) {
        double weight = history_weight(&points[other].change);
        count += points[other].counted && (weight > own || (weight == own && other > run));
    }
    return count;
}

struct step {
    struct diff_view view;
    uint32_t source_rows; /* Less once it is rendered, if it had to be shortened. */
    const struct diag *doubts;
};

static bool fill_step(void *context, struct value *data, unsigned shortening)
{
    struct step *step = context;
    step->source_rows /= shortening ? 2 : 1;
    history_step(data, &step->view, step->source_rows, step->doubts);
    return step->source_rows > 0;
}

static uint32_t source_rows_of(const struct history *history, uint32_t run)
{
    return steps_ahead_of(history, run) < STEPS_WITH_SOURCE ? STEP_SOURCE_ROWS : 0;
}

/* A step is rendered at once, as its data borrows from two runs that are about to be freed. */
static bool describe_step(struct walk *walk, struct pair pair, const struct run_diff *diff,
                          const struct diag *doubts)
{
    struct invocation *invocation = walk->invocation;
    const struct history_run *before = &walk->history.runs.at[pair.runs[SIDE_OLD]];
    uint32_t run = pair.runs[SIDE_NEW];
    const struct history_run *after = &walk->history.runs.at[run];
    struct diff_view view = {.diff = diff,
                             .names = {before->label, after->label},
                             .by = before->saved && after->saved ? DIFF_BY_ALL : DIFF_BY_FUNCTION,
                             .limit = STEP_TABLE_ROWS,
                             .look = walk->look,
                             .raw_names = walk->history.raw_names,
                             .anchor_prefix =
                                 arena_printf(&invocation->arena, "step-%u-", run + 1)};
    struct step step = {view, pair.source_rows, doubts};
    AUTO(buffer) out = {0};
    bool ok = !walk->diffs || output_render_within(invocation, "html/history-step", STEP_BYTES,
                                                   fill_step, &step, &out);
    if (walk->diffs)
        walk->diffs[run] =
            (struct span){arena_copy(&invocation->arena, buffer_span(&out)), out.size};
    bool may_jump = diff_is_real(&diff->chosen.at[0].metric->total);
    walk->edits[run] =
        may_jump ? history_step_edits(&invocation->arena, &view, step.source_rows) : NULL;
    return ok;
}

/* False if the runs cannot be compared, with the cause among the course's messages. */
static bool take_step(struct walk *walk, struct pair pair)
{
    struct course *course = &walk->course;
    uint32_t run = pair.runs[SIDE_NEW];
    bool is_first = pair.runs[SIDE_OLD] == NO_ID;
    const struct study *studies[] = {is_first ? pair.after : pair.before, pair.after};
    struct string_list events = {.at = &course->event, .count = 1};
    AUTO(diag) doubts = {0};
    struct run_diff diff;
    bool ok = run_diff_make(&diff, studies, &events, NULL, &doubts);
    note_doubts(course, walk->history.runs.at[run].path, &doubts);
    if (ok && !course->is_complete)
        history_functions_add(&course->functions, run, &diff);
    if (ok && !is_first)
        walk->failed = !describe_step(walk, pair, &diff, &doubts);
    run_diff_free(&diff);
    return ok && !walk->failed;
}

static const char *ranking_event(struct invocation *invocation, const struct history *history)
{
    const struct trend *rank = history_rank(history);
    return arena_printf(&invocation->arena, "%s:%s", rank->producer->name, rank->name);
}

static bool finish(struct invocation *invocation, struct history *history, struct diag *diag)
{
    struct string_list events = argument_values(invocation, &option_event);
    return history_finish(history, &events, diag);
}

static void start_course(struct walk *walk, const char *event)
{
    course_free(&walk->course);
    walk->course = (struct course){
        .event = event,
        .functions = history_functions_new(&walk->history, walk->invocation->operands.count)};
}

/* By the event that would rank if this run were the only one. */
static void start_early_course(struct walk *walk, const char *path, const struct study *study)
{
    struct history alone = {0};
    AUTO(diag) quiet = {0};
    history_add_run(&alone, path, study);
    if (finish(walk->invocation, &alone, &quiet))
        start_course(walk, ranking_event(walk->invocation, &alone));
    history_free(&alone);
}

static bool is_earlier(const struct study *study, const struct study *other)
{
    const char *date = study->provenance.date, *other_date = other->provenance.date;
    return date && other_date && strcmp(date, other_date) < 0;
}

struct survey {
    struct walk *walk;
    bool wants_steps;
    uint32_t run;
    struct study before;
    struct unpacked {
        struct members members;
        bool is_whole;
    } current, next;
};

static bool survey_run(struct survey *survey)
{
    struct walk *walk = survey->walk;
    struct invocation *invocation = walk->invocation;
    uint32_t run = survey->run;
    const char *path = invocation->operands.at[run];
    struct members *unpacked = survey->current.is_whole ? &survey->current.members : NULL;
    struct study after = {0};
    bool ok = (can_be_read_twice(path) ||
               diag_error(invocation->diag, path, 0,
                          "history may read a run twice, so it cannot be a pipe; give a file")) &&
              load_run(invocation, path, unpacked, &after) &&
              stands_alone(&after, path, invocation->diag);
    if (ok)
        history_add_run(&walk->history, path, &after);
    if (ok && survey->wants_steps && run == 0)
        start_early_course(walk, path, &after);
    struct pair pair = {{run ? run - 1 : NO_ID, run}, &survey->before, &after, 0};
    if (ok && walk->course.event && (is_earlier(&after, &survey->before) || !take_step(walk, pair)))
        walk->course.event = NULL;
    study_free(&survey->before);
    survey->before = after;
    return ok && !walk->failed;
}

/* Unpacking is half of the work, so the next archive is unpacked beside this run. libxml2 must
 * have set itself up before two threads use it, so that starts with the second archive. */
static bool survey_task(void *context, uint32_t index)
{
    struct survey *survey = context;
    if (index == 0)
        return survey_run(survey);
    const char *path = survey->walk->invocation->operands.at[survey->run + 1];
    survey->next.is_whole =
        can_be_read_twice(path) && saved_run_unpack(path, &survey->next.members);
    return true;
}

static bool survey(struct walk *walk, bool wants_steps)
{
    struct invocation *invocation = walk->invocation;
    struct survey survey = {.walk = walk, .wants_steps = wants_steps};
    uint32_t count = invocation->operands.count;
    unsigned jobs;
    bool ok = input_jobs(invocation, &jobs);
    for (; ok && survey.run < count; survey.run++) {
        ok = parallel_for(survey.run + 1 < count ? 2 : 1, survey.current.is_whole ? jobs : 1,
                          survey_task, &survey);
        members_free(&survey.current.members);
        survey.current = survey.next;
        survey.next = (struct unpacked){0};
    }
    members_free(&survey.current.members);
    study_free(&survey.before);
    return ok && finish(invocation, &walk->history, invocation->diag);
}

/* Whether the steps that the survey took are those of the finished history. */
static bool early_course_holds(struct walk *walk)
{
    const struct history *history = &walk->history;
    for (uint32_t run = 0; run < history->runs.count; run++)
        if (history->runs.at[run].path != walk->invocation->operands.at[run] ||
            !history_rank(history)->points[run].counted)
            return false;
    return walk->course.event &&
           strcmp(walk->course.event, ranking_event(walk->invocation, history)) == 0;
}

/* Reads runs again for the steps that are missing, or that the page shows with source. */
static bool take_remaining_steps(struct walk *walk)
{
    const struct history *history = &walk->history;
    struct study before = {0};
    uint32_t held = NO_ID;
    bool ok = true;
    for (uint32_t run = 0; ok && run < history->runs.count; run++) {
        const struct trend_point *point = &history_rank(history)->points[run];
        struct study after = {0};
        struct pair pair = {
            {point->before, run}, &before, &after, walk->diffs ? source_rows_of(history, run) : 0};
        if (!point->counted || (walk->course.is_complete && !pair.source_rows))
            continue;
        if (held != point->before) {
            study_free(&before);
            before = (struct study){0};
            ok = reload_run(walk->invocation, history->runs.at[point->before].path, &before);
        }
        ok = ok && reload_run(walk->invocation, history->runs.at[run].path, &after) &&
             take_step(walk, pair);
        study_free(&before);
        before = after;
        held = run;
    }
    study_free(&before);
    return ok;
}

static bool complete_steps(struct walk *walk)
{
    const struct history *history = &walk->history;
    walk->course.is_complete = early_course_holds(walk);
    if (!walk->course.is_complete)
        start_course(walk, ranking_event(walk->invocation, history));
    bool ok = take_remaining_steps(walk);
    ARRAY_EACH (message, walk->course.messages.messages)
        diag_report(walk->invocation->diag, message->severity, message->file, message->line, "%s",
                    message->text);
    for (uint32_t run = 0; walk->diffs && run < history->runs.count; run++)
        if (history_rank(history)->points[run].before == NO_ID ||
            steps_ahead_of(history, run) >= STEPS_WITH_DIFF)
            walk->diffs[run] = (struct span){0};
    return ok;
}

static bool show(struct walk *walk, enum form form, uint32_t chart_limit)
{
    struct invocation *invocation = walk->invocation;
    bool is_page = form == FORM_HTML || form == FORM_SITE;
    if (form != FORM_TEXT)
        walk->look.width = PAGE_WIDTH;
    if (is_page)
        walk->diffs =
            arena_alloc(&invocation->arena, invocation->operands.count, sizeof(struct span));
    walk->edits =
        arena_alloc(&invocation->arena, invocation->operands.count, sizeof(struct value *));
    if (!survey(walk, !output_is_records(form)))
        return false;
    struct value *data = value_new_object(&invocation->arena);
    if (output_is_records(form)) {
        history_records(data, &walk->history);
        return output_records(invocation, form, data);
    }
    if (!complete_steps(walk))
        return false;
    struct history_functions *functions = &walk->course.functions;
    struct history_view view = {.history = &walk->history,
                                .functions = functions,
                                .hot = history_hot_functions(functions, chart_limit),
                                .look = walk->look,
                                .diffs = walk->diffs,
                                .edits = walk->edits};
    const char *title = argument_value(invocation, &option_title);
    value_add_text(data, "title", title ? title : "Performance history");
    history_tables(data, &view);
    if (is_page)
        history_charts(data, &view);
    free(view.hot.at);
    return output_template(invocation, form, "history", data);
}

static enum status run(struct invocation *invocation)
{
    enum form form;
    uint32_t chart_limit = DEFAULT_CHARTS;
    struct walk walk = {.invocation = invocation,
                        .history.raw_names = argument_given(invocation, &option_raw_names)};
    bool ok = output_form(invocation, &form) && output_look(invocation, &walk.look) &&
              argument_number(invocation, &option_limit, &chart_limit) &&
              read_threshold(invocation, &walk.history.threshold) && show(&walk, form, chart_limit);
    course_free(&walk.course);
    history_free(&walk.history);
    return command_status(ok);
}

const struct command command_history = {
    .name = "history",
    .operands = "ARCHIVE...",
    .summary = "Trends over saved runs, and the steps where cost jumped",
    .example = "linelight history archives/*.tar.gz -o history.html",
    .options = OPTIONS(&option_event, &option_jump, &option_limit, &option_format, &option_output,
                       &option_title, FILTER_OPTIONS, &option_raw_names, &option_jobs,
                       &option_strict, TEXT_OPTIONS),
    .least_operands = 1,
    .judges_self_cost = true,
    .run = run,
};
