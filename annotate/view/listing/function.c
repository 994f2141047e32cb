#include "annotate/view/listing/function.h"

#include "annotate/view/words/subject.h"

/* A line that a block must show. */
struct anchor {
    struct line_place place;
    bool in_own_file;
    uint64_t size;
};

ARRAY_TYPE(anchors, struct anchor);

static struct line_place place_of(const struct tally *tally, uint32_t line)
{
    return (struct line_place){tally->lines.at[line].file, tally->lines.at[line].number};
}

static int in_reading_order(const void *left, const void *right)
{
    const struct anchor *a = left, *b = right;
    if (a->in_own_file != b->in_own_file)
        return ORDER(b->in_own_file, a->in_own_file);
    return a->place.file != b->place.file ? ORDER(a->place.file, b->place.file)
                                          : ORDER(a->place.number, b->place.number);
}

static int hottest_first(const void *left, const void *right)
{
    const struct anchor *a = left, *b = right;
    return a->size != b->size ? ORDER(b->size, a->size) : in_reading_order(left, right);
}

static void add_anchor(struct anchors *anchors, uint32_t own_file, struct line_place place,
                       uint64_t size)
{
    ARRAY_PUSH(*anchors, (struct anchor){place, place.file == own_file, size});
}

/* What of a function's own cost its block does not show. */
struct elsewhere {
    int64_t *above, *no_source, *no_line;
    bool selected;
};

static struct elsewhere gather_anchors(struct lister *lister, struct anchors *anchors,
                                       const struct tally_function *function, uint32_t own_file)
{
    const struct tally *tally = lister->tally;
    uint32_t width = tally->columns.count;
    int64_t *rows = arena_alloc(lister->arena, (size_t)width * 3, sizeof *rows);
    struct elsewhere rest = {rows, rows + width, rows + (size_t)width * 2, false};
    for (uint32_t id = function->first_site; id < function->first_site + function->site_count;
         id++) {
        if (!lister->scope.sites[id])
            continue;
        rest.selected = true;
        uint32_t line = tally->sites.at[id].line;
        struct line_place place = place_of(tally, line);
        int64_t *sum = line == UNKNOWN                                  ? rest.no_line
                       : !lister_can_list(lister, place.file, own_file) ? rest.no_source
                       : fold_shown_at(&lister->folds, place) != NO_ID  ? rest.above
                                                                        : NULL;
        if (sum)
            tally_add_counts(sum, costs_read(&tally->site_self, id), width);
        else if (fold_line_matters(tally, line))
            add_anchor(anchors, own_file, place,
                       decimal_magnitude(measure_count(lister->style.annotator.heat,
                                                       costs_read(&tally->line_inclusive, line))));
    }
    return rest;
}

/* Keeps the hottest lines, and adds the function's first line and those with notes. */
static void settle_anchors(struct lister *lister, struct anchors *anchors, struct line_place start)
{
    uint32_t most = lister->options->most_lines;
    if (most && anchors->count > most) {
        ARRAY_SORT(*anchors, hottest_first);
        anchors->count = most;
    }
    uint32_t last = 0;
    ARRAY_EACH (anchor, *anchors)
        last = MAX(last, anchor->in_own_file ? anchor->place.number : 0);
    if (last && lister->options->context && fold_is_spare(&lister->folds, start))
        add_anchor(anchors, start.file, start, 0);
    struct annotation_range within =
        annotation_on_lines(lister->options->annotations, start.file, start.number, last);
    ARRAY_EACH (annotation, within)
        if (annotation->is_note)
            add_anchor(anchors, start.file, (struct line_place){start.file, annotation->line}, 0);
    ARRAY_SORT(*anchors, in_reading_order);
}

static bool shows_cost(const struct lister *lister, const int64_t *costs)
{
    ARRAY_EACH (measure, lister->style.columns)
        if (measure_adds_up(*measure) && measure_count(*measure, costs))
            return true;
    return false;
}

static void account_for(struct lister *lister, struct excerpt *excerpt, const int64_t *costs,
                        const char *where)
{
    if (shows_cost(lister, costs))
        excerpt_remark(excerpt, where, costs);
}

/* A line of a template, or an inlined one, shows the cost of every function that has it. */
static void account_for_sharers(struct lister *lister, struct excerpt *excerpt,
                                const struct tally_function *function, uint32_t first_printed)
{
    const struct tally *tally = lister->tally;
    uint32_t width = tally->columns.count;
    int64_t *others = arena_alloc(lister->arena, width, sizeof *others);
    for (uint32_t i = first_printed; i < lister->folds.shown.count; i++) {
        uint32_t line = tally_find_line(tally, lister->folds.shown.at[i].file,
                                        lister->folds.shown.at[i].number);
        if (line != NO_ID)
            tally_add_counts(others, costs_read(&lister->scope.line_costs, line), width);
    }
    for (uint32_t id = function->first_site; id < function->first_site + function->site_count;
         id++) {
        uint32_t at = fold_shown_at(&lister->folds, place_of(tally, tally->sites.at[id].line));
        for (uint32_t i = 0;
             lister->scope.sites[id] && at != NO_ID && at >= first_printed && i < width; i++)
            others[i] -= costs_read(&tally->site_self, id)[i];
    }
    account_for(lister, excerpt, others, "(of which in other functions)");
}

/* Code that was inlined from a library can make a function's costliest calls. */
static void account_for_libraries(struct lister *lister, struct excerpt *excerpt, uint32_t function,
                                  uint32_t own_file, const int64_t *costs)
{
    const struct call_graph *graph = &lister->graph;
    const struct tally *tally = lister->tally;
    AUTO_FREE struct id_list calls = {0};
    for (uint32_t i = graph->first_out[function]; i < graph->first_out[function + 1]; i++) {
        const struct call *call = &tally->calls.at[graph->out_of[i]];
        if (lister->scope.functions[function] && call->line != UNKNOWN && !call->inlined &&
            !lister_can_list(lister, tally->lines.at[call->line].file, own_file))
            ARRAY_PUSH(calls, graph->out_of[i]);
    }
    if (calls.count || shows_cost(lister, costs))
        excerpt_remark(excerpt, "(in files without source)", costs);
    excerpt_calls(excerpt,
                  graph_callees_among(lister->arena, tally, lister->selection->rank, calls));
}

/* Of a function that has no line to show. */
static bool deserves_block(const struct lister *lister, const struct ranked *row,
                           const struct elsewhere *rest)
{
    const struct tally *tally = lister->tally;
    if (annotation_has_note(annotation_on_function(lister->options->annotations, row->id)))
        return true;
    if (!rest->selected || !(row->calls || costs_any(row->inclusive, tally->columns.count) ||
                             costs_any(row->self, tally->columns.count)))
        return false;
    return lister->scope.filtered || !lister->any_source || !lister->options->limit ||
           subject_is_notable(tally, lister->selection->rank, row->self);
}

bool listing_add_function(struct lister *lister, const struct ranked *row)
{
    const struct tally_function *function = &lister->tally->functions.at[row->id];
    uint32_t own_file = quotes_function_file(&lister->quotes, row->id);
    struct anchors anchors = {0};
    struct elsewhere rest = gather_anchors(lister, &anchors, function, own_file);
    if (!anchors.count && !deserves_block(lister, row, &rest))
        return false;
    struct line_place start = lister_start_of(lister, row->id);
    settle_anchors(lister, &anchors, start);
    struct excerpt *excerpt =
        excerpt_start(lister->blocks, &lister->style, lister_heading(lister, row->id));
    uint32_t first_printed = lister->folds.shown.count;
    struct line_place previous = {start.file, 0};
    ARRAY_EACH (anchor, anchors)
        lister_print_around(lister, excerpt, anchor->place, start, &previous);
    account_for_sharers(lister, excerpt, function, first_printed);
    account_for(lister, excerpt, rest.above, "(on lines shown above)");
    bool has_rows = anchors.count || shows_cost(lister, rest.above);
    if (has_rows)
        account_for_libraries(lister, excerpt, row->id, own_file, rest.no_source);
    if (has_rows || lister->options->instructions) {
        account_for(lister, excerpt, rest.no_line, "(no line)");
        excerpt_lineless_code(excerpt, row->id);
    }
    excerpt_finish(excerpt);
    free(anchors.at);
    return true;
}
