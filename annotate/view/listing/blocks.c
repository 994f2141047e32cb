#include "annotate/view/listing/blocks.h"

#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/listing/function.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/subject.h"

/* By file: where the functions in it start. */
static struct headings *gather_headings(struct lister *lister)
{
    const struct tally *tally = lister->tally;
    struct headings *headings = arena_alloc(lister->arena, tally->files.count, sizeof *headings);
    for (uint32_t id = 1; id < tally->functions.count; id++) {
        if (!tally->functions.at[id].line || subject_is_title(tally, id) ||
            !lister->scope.files[quotes_function_file(&lister->quotes, id)])
            continue;
        struct line_place start = lister_start_of(lister, id);
        ARRAY_PUSH(headings[start.file], (struct heading){start.number, id});
    }
    return headings;
}

static bool add_whole_file(struct lister *lister, uint32_t file, struct headings headings)
{
    if (!lister->tally->files.at[file].line_count || !lister->scope.files[file] ||
        !lister_can_list(lister, file, file))
        return false;
    annotated_sort_headings(&headings);
    AUTO_FREE struct annotated_file lines = annotated_file_of(
        &lister->style.annotator, quotes_file(&lister->quotes, file), file, headings);
    struct excerpt *excerpt = lister_start_file(lister, file);
    bool is_too_long = text_is_too_long(lister->tally->files.at[file].source);
    if (is_too_long)
        excerpt_remark(excerpt,
                       "(only the lines with cost: a whole file may have " TEXT_WHOLE_LIMIT ")",
                       NULL);
    ARRAY_EACH (line, lines) {
        for (uint32_t i = 0; i < line->heading_count; i++) {
            uint32_t function = headings.at[line->first_heading + i].function;
            excerpt_subheading(excerpt, lister_heading(lister, function));
            lister->functions_shown[function] = true;
        }
        if (!is_too_long || line->id != NO_ID || line->annotations.count)
            lister_print(lister, excerpt, file, line);
    }
    excerpt_finish(excerpt);
    return true;
}

/* A note is shown even where the code is cold. */
static void add_remaining_notes(struct lister *lister)
{
    ARRAY_EACH (note, lister->options->annotations->placed) {
        struct line_place place = {note->file, note->line}, top = {note->file, 0};
        if (note->is_note && note->function && !lister->functions_shown[note->function]) {
            lister->functions_shown[note->function] = true;
            excerpt_finish(excerpt_start(lister->blocks, &lister->style,
                                         lister_heading(lister, note->function)));
        } else if (note->is_note && !note->function &&
                   fold_shown_at(&lister->folds, place) == NO_ID) {
            struct excerpt *excerpt = lister_start_file(lister, note->file);
            lister_print_window(lister, excerpt, note->file,
                                fold_around(&lister->folds, place, top, top));
            excerpt_finish(excerpt);
        }
    }
}

static void add_blocks(struct lister *lister)
{
    const struct listing_options *options = lister->options;
    const struct tally *tally = lister->tally;
    bool by_file =
        options->context == CONTEXT_ALL && !options->function_globs.count && lister->any_source;
    AUTO_FREE struct ranking files =
        by_file ? ranking_of(tally, lister->selection->rank, BY_FILE, ORDER_SELF)
                : (struct ranking){0};
    struct ranking ranking = by_file ? files : lister->choice.functions;
    lister->functions_shown = arena_alloc(lister->arena, tally->functions.count, sizeof(bool));
    struct headings *headings = by_file ? gather_headings(lister) : NULL;
    uint32_t count = 0;
    ARRAY_EACH (row, ranking) {
        if (options->limit && count == options->limit)
            break;
        if (by_file)
            count += add_whole_file(lister, row->id, headings[row->id]);
        else
            count += lister->functions_shown[row->id] = listing_add_function(lister, row);
    }
    if (!lister->scope.filtered)
        add_remaining_notes(lister);
    for (uint32_t file = 0; by_file && file < tally->files.count; file++)
        free(headings[file].at);
}

static void gather_sourceless(const struct lister *lister, struct ranking *rows)
{
    AUTO_FREE struct ranking all =
        ranking_of(lister->tally, lister->selection->rank, BY_FUNCTION, ORDER_SELF);
    ARRAY_EACH (row, all)
        if (!lister->scope.filtered && !choice_has_lines(lister, row->id) &&
            costs_any(row->self, lister->tally->columns.count))
            ARRAY_PUSH(*rows, *row);
}

static void add_outcome(struct value *to, const struct lister *lister)
{
    enum {
        SCREEN_ROWS = 40
    };
    const struct tally *tally = lister->tally;
    const struct measure *heat = lister->style.annotator.heat;
    double self = 0, own = 0;
    bool is_folded = false;
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        if (lister->scope.shown_lines[line]) {
            self += measure_share(heat, tally, costs_read(&tally->line_self, line));
            own += measure_share(heat, tally, own_lines_costs(tally, line));
        } else if (lister->options->most_rows) {
            is_folded |=
                lister_can_list_line(lister, line, UNKNOWN) && fold_line_matters(tally, line);
        }
    }
    bool tells = own - self >= EXCERPT_COLD && !lister->options->function_globs.count;
    value_add_text(to, "shown_share", tells ? number_percent(lister->arena, own) : NULL);
    value_add_bool(to, "is_folded", is_folded);
    uint32_t rows = lister->folds.shown.count;
    VALUE_EACH (block, lister->blocks)
        rows += CHOICE_HEADING_ROWS;
    value_add_bool(to, "is_long", rows > SCREEN_ROWS);
}

static void choose_columns(struct lister *lister)
{
    const struct selection *selection = lister->selection;
    struct excerpt_style *style = &lister->style;
    ARRAY_EACH (each, selection->shown) {
        const struct measure *measure = *each;
        if (!tally_part_of(lister->tally, measure->column)->has_lines &&
            !lister->options->instructions)
            continue;
        ARRAY_PUSH(style->columns, measure);
        if (measure == selection->rank || (!style->annotator.heat && measure_adds_up(measure)))
            style->annotator.heat = measure;
    }
    if (!style->annotator.heat)
        style->annotator.heat = selection->rank;
}

bool listing_add(struct value *to, const struct selection *selection,
                 const struct listing_options *options, struct diag *diag)
{
    const struct tally *tally = selection->tally;
    struct code code = options->instructions ? instructions_of(tally, NULL) : (struct code){0};
    struct lister lister = {
        .tally = tally,
        .selection = selection,
        .options = options,
        .arena = value_arena(to),
        .blocks = value_add_list(to, "blocks"),
        .style = {.look = options->look,
                  .folds = options->most_rows > 0,
                  .annotator = {.tally = tally,
                                .line_costs = &lister.scope.line_costs,
                                .annotations = options->annotations,
                                .selection = selection,
                                .code = code}},
        .folds = {.quotes = &lister.quotes, .context = options->context},
        .quotes = {.tally = tally},
        .graph = graph_of(tally),
    };
    for (uint32_t file = 0; file < tally->files.count; file++)
        lister.any_source |= quotes_available(tally, file) && tally->files.at[file].line_count;
    if (options->instructions && !code.rows.count)
        diag_note(diag, NULL, 0,
                  "the profile has no addresses; for instructions, use callgrind with "
                  "--dump-instr=yes, perf, or gmon.out");
    bool ok =
        scope_make(&lister.scope, tally, &options->file_globs, &options->function_globs, diag);
    if (ok) {
        choose_columns(&lister);
        choice_make(&lister);
        lister.folds.wanted = lister.choice.wanted;
        add_blocks(&lister);
        add_outcome(to, &lister);
        if (options->sourceless)
            gather_sourceless(&lister, options->sourceless);
        scope_accounts(value_add_object(to, "accounts"), &lister.scope, selection, options->look);
    }
    choice_free(&lister.choice);
    scope_free(&lister.scope);
    quotes_free(&lister.quotes);
    fold_excerpts_free(&lister.folds);
    graph_free(&lister.graph);
    free(lister.style.columns.at);
    instructions_free(&code);
    return ok;
}
