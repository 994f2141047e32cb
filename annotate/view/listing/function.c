#include "annotate/view/listing/function.h"

#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/subject.h"

/* A line of a block, shown or folded away. */
struct anchor {
    struct line_place place;
    bool in_own_file;
    uint32_t site; /* NO_ID if the line is there for its text. */
    bool is_done;  /* A row accounts for it. */
};

ARRAY_TYPE(anchors, struct anchor);

struct block {
    struct lister *lister;
    struct excerpt *excerpt;
    uint32_t function;
    struct line_place start, previous; /* Its signature, and the last line shown. */
    struct anchors wanted, cold;
    uint32_t next_cold;
    uint32_t inner;                       /* Whose text the last wanted line was. */
    int64_t *above, *no_source, *no_line; /* What of its own cost no line here has. */
};

static void block_free(struct block *block)
{
    free(block->wanted.at);
    free(block->cold.at);
}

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

static struct anchor anchor_at(const struct block *block, struct line_place place, uint32_t site)
{
    return (struct anchor){place, place.file == block->start.file, site, false};
}

static int64_t *new_costs(const struct lister *lister)
{
    return arena_alloc(lister->arena, lister->tally->columns.count, sizeof(int64_t));
}

static void gather_anchors(struct block *block)
{
    struct lister *lister = block->lister;
    const struct tally *tally = lister->tally;
    struct id_list sites = choice_sites_of(&lister->choice, block->function);
    ARRAY_EACH (site, sites) {
        uint32_t line = tally->sites.at[*site].line;
        struct line_place place = place_of(tally, line);
        int64_t *sum = line == UNKNOWN                                          ? block->no_line
                       : !lister_can_list_line(lister, line, block->start.file) ? block->no_source
                       : fold_shown_at(&lister->folds, place) != NO_ID          ? block->above
                                                                                : NULL;
        if (sum)
            tally_add_counts(sum, costs_read(&tally->site_self, *site), tally->columns.count);
        else if (lister->choice.wanted[line])
            ARRAY_PUSH(block->wanted, anchor_at(block, place, *site));
        else
            ARRAY_PUSH(block->cold, anchor_at(block, place, *site));
    }
}

/* Adds the function's first line and those with notes. */
static void settle_anchors(struct block *block)
{
    struct lister *lister = block->lister;
    struct line_place start = block->start;
    uint32_t last = 0;
    ARRAY_EACH (anchor, block->wanted)
        last = MAX(last, anchor->in_own_file ? anchor->place.number : 0);
    /* Where room is short, the heading has to do for a signature that is far away. */
    if (last && lister->options->context && !lister->style.folds &&
        fold_is_spare(&lister->folds, start))
        ARRAY_PUSH(block->wanted, anchor_at(block, start, NO_ID));
    struct annotation_range within =
        annotation_on_lines(lister->options->annotations, start.file, start.number, last);
    ARRAY_EACH (annotation, within)
        if (annotation->is_note)
            ARRAY_PUSH(block->wanted,
                       anchor_at(block, (struct line_place){start.file, annotation->line}, NO_ID));
    ARRAY_SORT(block->wanted, in_reading_order);
    ARRAY_SORT(block->cold, in_reading_order);
}

/* The cold lines that one row stands for. */
struct fold_sum {
    int64_t *costs;
    double share;
    uint32_t lines, last_line;
};

static void add_to_sum(const struct block *block, struct fold_sum *sum, struct anchor *anchor)
{
    const struct lister *lister = block->lister;
    const struct tally *tally = lister->tally;
    const struct measure *heat = lister->style.annotator.heat;
    uint32_t line = tally->sites.at[anchor->site].line;
    if (anchor->is_done || fold_shown_at(&lister->folds, anchor->place) != NO_ID ||
        !fold_line_matters(tally, line))
        return;
    anchor->is_done = true;
    const int64_t *self = costs_read(&tally->site_self, anchor->site);
    tally_add_counts(sum->costs, self, tally->columns.count);
    sum->share += measure_share(heat, tally, self);
    if (line != sum->last_line && lister->choice.homes[line] == block->function)
        sum->share += measure_share(heat, tally, own_lines_costs(tally, line)) -
                      measure_share(heat, tally, costs_read(&tally->line_self, line));
    sum->lines += line != sum->last_line;
    sum->last_line = line;
}

static void add_fold(struct block *block, const struct fold_sum *sum, const char *noun)
{
    const char *text = sum->lines
                           ? arena_printf(block->lister->arena, "... %s",
                                          number_counted(block->lister->arena, sum->lines, noun))
                           : "...";
    excerpt_fold(block->excerpt, text, sum->costs, sum->share);
}

/* What stands between the last line shown and the next. False if nothing does. */
static bool add_gap(struct block *block, struct line_place next)
{
    if (next.file != block->previous.file || !block->previous.number)
        return true;
    if (next.number == block->previous.number + 1)
        return false;
    struct anchor from = anchor_at(block, block->previous, NO_ID),
                  to = anchor_at(block, next, NO_ID);
    struct fold_sum sum = {.costs = new_costs(block->lister)};
    for (; block->next_cold < block->cold.count &&
           in_reading_order(&block->cold.at[block->next_cold], &to) < 0;
         block->next_cold++)
        if (in_reading_order(&block->cold.at[block->next_cold], &from) > 0)
            add_to_sum(block, &sum, &block->cold.at[block->next_cold]);
    if (sum.lines || quotes_available(block->lister->tally, next.file))
        add_fold(block, &sum, "colder line");
    return true;
}

/* Says so where the listing goes on in another file, or in code that was inlined. */
static void add_whereabouts(struct block *block, const struct anchor *next)
{
    const struct tally *tally = block->lister->tally;
    struct arena *arena = block->lister->arena;
    const struct tally_file *file = &tally->files.at[next->place.file];
    uint32_t inner = next->site == NO_ID ? block->function : tally->sites.at[next->site].inner;
    AUTO(buffer) text = {0};
    if (inner != block->inner && next->site != NO_ID)
        buffer_printf(&text, "in %s%s", wording_function_briefly(arena, tally, inner),
                      inner != block->function ? " (inlined)" : "");
    block->inner = inner;
    if (next->place.file != block->previous.file) {
        const char *problem = phrase_source_problem(file->source);
        buffer_printf(&text, "%sin %s%s%s", text.size ? ", " : "", file->label,
                      *problem ? ": " : "", problem);
    }
    if (text.size)
        excerpt_remark(block->excerpt, buffer_string(&text), NULL);
}

static void add_lines(struct block *block)
{
    struct lister *lister = block->lister;
    ARRAY_EACH (anchor, block->wanted) {
        uint32_t file = anchor->place.file;
        if (fold_shown_at(&lister->folds, anchor->place) != NO_ID)
            continue;
        struct fold_window window =
            fold_around(&lister->folds, anchor->place, block->start, block->previous);
        if (add_gap(block, (struct line_place){file, window.first}))
            add_whereabouts(block, anchor);
        lister_print_window(lister, block->excerpt, file, window);
        block->previous = (struct line_place){file, window.last};
    }
    struct fold_sum rest = {.costs = new_costs(lister)};
    ARRAY_EACH (anchor, block->cold)
        add_to_sum(block, &rest, anchor);
    if (rest.lines)
        add_fold(block, &rest, "other line");
}

static bool shows_cost(const struct lister *lister, const int64_t *costs)
{
    if (lister->style.folds && excerpt_weight(&lister->style, costs) < EXCERPT_COLD)
        return false;
    ARRAY_EACH (measure, lister->style.columns)
        if (measure_adds_up(*measure) && measure_count(*measure, costs))
            return true;
    return false;
}

static void account_for(struct block *block, const int64_t *costs, const char *where)
{
    if (shows_cost(block->lister, costs))
        excerpt_remark(block->excerpt, where, costs);
}

/* A line of a template, or an inlined one, shows the cost of every function that has it. */
static void account_for_sharers(struct block *block, uint32_t first_printed)
{
    struct lister *lister = block->lister;
    const struct tally *tally = lister->tally;
    uint32_t width = tally->columns.count;
    int64_t *others = new_costs(lister);
    for (uint32_t i = first_printed; i < lister->folds.shown.count; i++) {
        uint32_t line = tally_find_line(tally, lister->folds.shown.at[i].file,
                                        lister->folds.shown.at[i].number);
        if (line != NO_ID)
            tally_add_counts(others, costs_read(&lister->scope.line_costs, line), width);
    }
    struct id_list sites = choice_sites_of(&lister->choice, block->function);
    ARRAY_EACH (site, sites) {
        uint32_t at = fold_shown_at(&lister->folds, place_of(tally, tally->sites.at[*site].line));
        for (uint32_t i = 0; at != NO_ID && at >= first_printed && i < width; i++)
            others[i] -= costs_read(&tally->site_self, *site)[i];
    }
    account_for(block, others, "(of which in other functions)");
}

/* Code that was inlined from a library can make a function's costliest calls. Where the profile
 * knows what inlined it, the call rows have its cost already. */
static void account_for_libraries(struct block *block)
{
    struct lister *lister = block->lister;
    const struct call_graph *graph = &lister->graph;
    const struct tally *tally = lister->tally;
    AUTO_FREE struct id_list calls = {0};
    for (uint32_t i = graph->first_out[block->function]; i < graph->first_out[block->function + 1];
         i++) {
        const struct call *call = &tally->calls.at[graph->out_of[i]];
        if (lister->scope.functions[block->function] && call->line != UNKNOWN && !call->inlined &&
            !lister_can_list_line(lister, call->line, block->start.file))
            ARRAY_PUSH(calls, graph->out_of[i]);
    }
    bool is_placed = lister->choice.only_own &&
                     tally_part_of(tally, lister->style.annotator.heat->column)->has_inlining;
    if (calls.count || shows_cost(lister, block->no_source))
        excerpt_fold(block->excerpt,
                     is_placed ? "(library code inlined above)" : "(in files without source)",
                     block->no_source, 0);
    excerpt_calls(block->excerpt,
                  graph_callees_among(lister->arena, tally, lister->selection->rank, calls));
}

/* Of a function that has no line to show. */
static bool deserves_block(const struct block *block, const struct ranked *row)
{
    const struct lister *lister = block->lister;
    const struct listing_options *options = lister->options;
    const struct tally *tally = lister->tally;
    if (annotation_has_note(annotation_on_function(options->annotations, row->id)))
        return true;
    if (!choice_sites_of(&lister->choice, row->id).count ||
        !(row->calls || costs_any(row->inclusive, tally->columns.count) ||
          costs_any(row->self, tally->columns.count)))
        return false;
    if (lister->scope.filtered)
        return true;
    bool is_notable = subject_is_notable(tally, lister->selection->rank, row->self);
    if (!choice_has_lines(lister, row->id))
        return options->instructions && (is_notable || !lister->style.folds);
    return !lister->style.folds && (is_notable || !options->limit);
}

bool listing_add_function(struct lister *lister, const struct ranked *row)
{
    AUTO(block) block = {.lister = lister,
                         .function = row->id,
                         .inner = row->id,
                         .start.file = quotes_function_file(&lister->quotes, row->id),
                         .above = new_costs(lister),
                         .no_source = new_costs(lister),
                         .no_line = new_costs(lister)};
    gather_anchors(&block);
    if (!block.wanted.count && !deserves_block(&block, row))
        return false;
    block.start = lister_start_of(lister, row->id);
    block.previous.file = block.start.file;
    settle_anchors(&block);
    block.excerpt = excerpt_start(lister->blocks, &lister->style, lister_heading(lister, row->id));
    uint32_t first_printed = lister->folds.shown.count;
    add_lines(&block);
    account_for_sharers(&block, first_printed);
    account_for(&block, block.above, "(on lines shown above)");
    bool has_rows = block.wanted.count || shows_cost(lister, block.above);
    if (has_rows)
        account_for_libraries(&block);
    if (has_rows || lister->options->instructions) {
        account_for(&block, block.no_line, "(no line)");
        excerpt_lineless_code(block.excerpt, row->id);
    }
    excerpt_finish(block.excerpt);
    return true;
}
