#include "annotate/view/listing/blocks.h"

#include "annotate/analysis/query/ranking.h"
#include "annotate/view/listing/excerpt.h"
#include "annotate/view/listing/scope.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/quotes.h"

struct place {
    uint32_t file, number;
};

/* A line that a block must show. */
struct anchor {
    struct place place;
    bool in_own_file;
    uint64_t size;
};

struct subheading {
    struct place start;
    uint32_t function;
};

struct lister {
    const struct tally *tally;
    const struct selection *selection;
    const struct listing_options *options;
    struct arena *arena;
    struct value *blocks;
    struct excerpt_style style;
    struct scope scope;
    struct quotes quotes;
    bool any_source;
    ARRAY(struct place) printed;
    struct index printed_index;
    struct call_graph graph;
    ARRAY(struct anchor) anchors; /* Of the block in hand. */
    bool *functions_shown;
    ARRAY(struct subheading) subheadings; /* For whole files, in order of file and line. */
    uint32_t *first_subheading;           /* By file. */
};

/* Bare line numbers are worth showing only where they were asked for, or are all there is. */
static bool is_listable(const struct lister *lister, uint32_t file, uint32_t own_file)
{
    const struct listing_options *options = lister->options;
    if (quotes_available(lister->tally, file) || !lister->any_source || options->file_globs.count)
        return true;
    return lister->scope.filtered &&
           (options->instructions || !quotes_available(lister->tally, own_file));
}

/* How many lines were printed before this one, or NO_ID. */
static uint32_t printed_at(const struct lister *lister, struct place place)
{
    return index_find(&lister->printed_index, KEYED(lister->printed, sizeof place), &place);
}

static bool was_printed(const struct lister *lister, struct place place)
{
    return printed_at(lister, place) != NO_ID;
}

static struct place place_of(const struct tally *tally, uint32_t line)
{
    return (struct place){tally->lines.at[line].file, tally->lines.at[line].number};
}

static bool line_matters(const struct tally *tally, uint32_t line)
{
    return costs_any(costs_read(&tally->line_inclusive, line), tally->columns.count) ||
           costs_any(costs_read(&tally->line_self, line), tally->columns.count) ||
           tally_first_call(tally, line) != tally_first_call(tally, line + 1);
}

static void print_line(struct lister *lister, struct excerpt *excerpt, struct place place)
{
    if (index_intern(&lister->printed_index, KEYED(lister->printed, sizeof place), &place) !=
        lister->printed.count)
        return;
    ARRAY_PUSH(lister->printed, place);
    uint32_t line = tally_find_line(lister->tally, place.file, place.number);
    struct span text;
    if (!text_line(quotes_file(&lister->quotes, place.file), place.number, &text) &&
        quotes_available(lister->tally, place.file))
        text = SPAN("(not in the source file)");
    if (line != NO_ID)
        lister->scope.shown_lines[line] = true;
    excerpt_line(excerpt, place.file, place.number, text,
                 line == NO_ID ? NULL : costs_read(&lister->scope.line_costs, line));
}

/* Context must not take a line that another block will want, or has had. */
static bool is_free(struct lister *lister, struct place place, struct span *text)
{
    uint32_t line = tally_find_line(lister->tally, place.file, place.number);
    return text_line(quotes_file(&lister->quotes, place.file), place.number, text) &&
           !was_printed(lister, place) && (line == NO_ID || !line_matters(lister->tally, line));
}

static bool closes_function(struct span text)
{
    return span_starts(text, "}") || span_starts(text, "end");
}

/* How many lines of context there are on one side, without blank ones at the far end. */
static uint32_t context_lines(struct lister *lister, struct place place, bool above)
{
    struct span text;
    text_line(quotes_file(&lister->quotes, place.file), place.number, &text);
    uint32_t useful = 0;
    for (uint32_t step = 1; step <= lister->options->context && (above || !closes_function(text));
         step++) {
        place.number += above ? (uint32_t)-1 : 1;
        if (!is_free(lister, place, &text) || (above && closes_function(text)))
            break;
        if (span_trim(text).size)
            useful = step;
    }
    return useful;
}

static bool is_small_gap(struct lister *lister, uint32_t file, uint32_t after, uint32_t before)
{
    enum {
        NOT_WORTH_FOLDING = 2
    };
    bool small = before - after - 1 <= MIN(NOT_WORTH_FOLDING, lister->options->context);
    struct span text;
    for (uint32_t number = after + 1; small && number < before; number++)
        small = is_free(lister, (struct place){file, number}, &text);
    return small;
}

/* What stands above `start`, the function's signature, is no context for it. */
static void print_anchors(struct lister *lister, struct excerpt *excerpt, struct place start)
{
    struct place last = {start.file, 0};
    ARRAY_EACH (anchor, lister->anchors) {
        struct place place = anchor->place;
        if (was_printed(lister, place))
            continue;
        uint32_t first = place.number - context_lines(lister, place, true);
        if (place.file == start.file && place.number >= start.number)
            first = MAX(first, start.number);
        uint32_t final = place.number + context_lines(lister, place, false);
        if (place.file != last.file) {
            const char *problem = phrase_source_problem(lister->tally->files.at[place.file].source);
            excerpt_remark(excerpt,
                           arena_printf(lister->arena, "in %s%s%s",
                                        lister->tally->files.at[place.file].label,
                                        *problem ? ": " : "", problem),
                           NULL);
        } else if (last.number && is_small_gap(lister, place.file, last.number, first)) {
            first = last.number + 1;
        } else if (last.number && quotes_available(lister->tally, place.file)) {
            excerpt_remark(excerpt, "...", NULL);
        }
        for (uint64_t number = first; number <= final; number++)
            print_line(lister, excerpt, (struct place){place.file, (uint32_t)number});
        last = (struct place){place.file, final};
    }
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

static void add_anchor(struct lister *lister, uint32_t own_file, struct place place, uint64_t size)
{
    ARRAY_PUSH(lister->anchors, (struct anchor){place, place.file == own_file, size});
}

/* What of a function's own cost its block does not show. */
struct elsewhere {
    int64_t *above, *no_source, *no_line;
    bool selected;
};

static struct elsewhere gather_anchors(struct lister *lister, const struct tally_function *function,
                                       uint32_t own_file)
{
    const struct tally *tally = lister->tally;
    uint32_t width = tally->columns.count;
    int64_t *rows = arena_alloc(lister->arena, (size_t)width * 3, sizeof *rows);
    struct elsewhere rest = {rows, rows + width, rows + (size_t)width * 2, false};
    lister->anchors.count = 0;
    for (uint32_t id = function->first_site; id < function->first_site + function->site_count;
         id++) {
        if (!lister->scope.sites[id])
            continue;
        rest.selected = true;
        uint32_t line = tally->sites.at[id].line;
        struct place place = place_of(tally, line);
        int64_t *sum = line == UNKNOWN                              ? rest.no_line
                       : !is_listable(lister, place.file, own_file) ? rest.no_source
                       : was_printed(lister, place)                 ? rest.above
                                                                    : NULL;
        if (sum)
            tally_add_counts(sum, costs_read(&tally->site_self, id), width);
        else if (line_matters(tally, line))
            add_anchor(lister, own_file, place,
                       decimal_magnitude(measure_count(lister->style.heat,
                                                       costs_read(&tally->line_inclusive, line))));
    }
    return rest;
}

/* Keeps the hottest lines, and adds the function's first line and those with notes. */
static void settle_anchors(struct lister *lister, struct place start)
{
    uint32_t most = lister->options->most_lines;
    if (most && lister->anchors.count > most) {
        ARRAY_SORT(lister->anchors, hottest_first);
        lister->anchors.count = most;
    }
    uint32_t last = 0;
    ARRAY_EACH (anchor, lister->anchors)
        last = MAX(last, anchor->in_own_file ? anchor->place.number : 0);
    struct span text;
    if (last && lister->options->context && is_free(lister, start, &text))
        add_anchor(lister, start.file, start, 0);
    struct pin_range noted = pins_on_lines(lister->options->pins, start.file, start.number, last);
    ARRAY_EACH (pin, noted)
        add_anchor(lister, start.file, (struct place){pin->file, pin->line}, 0);
    ARRAY_SORT(lister->anchors, in_reading_order);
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
    for (uint32_t i = first_printed; i < lister->printed.count; i++) {
        uint32_t line =
            tally_find_line(tally, lister->printed.at[i].file, lister->printed.at[i].number);
        if (line != NO_ID)
            tally_add_counts(others, costs_read(&lister->scope.line_costs, line), width);
    }
    for (uint32_t id = function->first_site; id < function->first_site + function->site_count;
         id++) {
        uint32_t at = printed_at(lister, place_of(tally, tally->sites.at[id].line));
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
    struct id_list calls = {0};
    for (uint32_t i = graph->first_out[function]; i < graph->first_out[function + 1]; i++) {
        const struct call *call = &tally->calls.at[graph->out_of[i]];
        if (lister->scope.functions[function] && call->line != UNKNOWN && !call->inlined &&
            !is_listable(lister, tally->lines.at[call->line].file, own_file))
            ARRAY_PUSH(calls, graph->out_of[i]);
    }
    if (calls.count || shows_cost(lister, costs))
        excerpt_remark(excerpt, "(in files without source)", costs);
    excerpt_calls(excerpt,
                  graph_callees_among(lister->arena, tally, lister->selection->rank, calls));
    free(calls.at);
}

static struct place start_of(struct lister *lister, uint32_t function)
{
    return (struct place){quotes_function_file(&lister->quotes, function),
                          quotes_function_start(&lister->quotes, function)};
}

static struct excerpt_heading heading_for(struct lister *lister, uint32_t id)
{
    enum {
        PLACE_WIDTH = 44
    };
    const struct tally *tally = lister->tally;
    const struct tally_function *function = &tally->functions.at[id];
    struct arena *arena = lister->arena;
    struct look look = lister->options->look;
    struct place start = start_of(lister, id);
    const char *place = start.file == UNKNOWN
                            ? wording_object(tally, function->object)
                            : wording_place(arena, tally, start.file, start.number);
    if (wording_is_title(tally, id))
        place = "";
    size_t name_width = look.width ? MAX(look.width, 80) - PLACE_WIDTH - 2 : 0;
    return (struct excerpt_heading){
        .name = wording_function(arena, tally, id, name_width),
        .place = wording_clipped(arena, span_of(place), look.width ? PLACE_WIDTH : 0),
        .problem =
            start.file == UNKNOWN ? "" : phrase_source_problem(tally->files.at[start.file].source),
        .url =
            phrase_source_url(arena, lister->options->source_url, tally, start.file, start.number),
        .phrases = phrases_of_function(arena, lister->selection, id, look),
        .share =
            measure_share(lister->selection->rank, tally, costs_read(&tally->function_self, id)),
        .notes = pins_on_function(lister->options->pins, id),
    };
}

static bool deserves_block(const struct lister *lister, const struct ranked *row,
                           const struct elsewhere *rest)
{
    const struct tally *tally = lister->tally;
    if (lister->anchors.count || pins_on_function(lister->options->pins, row->id).count)
        return true;
    if (!rest->selected || !(row->calls || costs_any(row->inclusive, tally->columns.count) ||
                             costs_any(row->self, tally->columns.count)))
        return false;
    return lister->scope.filtered || !lister->any_source || !lister->options->limit ||
           wording_is_notable(tally, lister->selection->rank, row->self);
}

static bool add_function(struct lister *lister, const struct ranked *row)
{
    const struct tally_function *function = &lister->tally->functions.at[row->id];
    uint32_t own_file = quotes_function_file(&lister->quotes, row->id);
    struct elsewhere rest = gather_anchors(lister, function, own_file);
    if (!deserves_block(lister, row, &rest))
        return false;
    struct place start = start_of(lister, row->id);
    settle_anchors(lister, start);
    struct excerpt *excerpt =
        excerpt_start(lister->blocks, &lister->style, heading_for(lister, row->id));
    uint32_t first_printed = lister->printed.count;
    print_anchors(lister, excerpt, start);
    account_for_sharers(lister, excerpt, function, first_printed);
    account_for(lister, excerpt, rest.above, "(on lines shown above)");
    bool has_rows = lister->anchors.count || shows_cost(lister, rest.above);
    if (has_rows)
        account_for_libraries(lister, excerpt, row->id, own_file, rest.no_source);
    if (has_rows || lister->style.code) {
        account_for(lister, excerpt, rest.no_line, "(no line)");
        excerpt_lineless_code(excerpt, row->id);
    }
    excerpt_finish(excerpt);
    return true;
}

static struct excerpt *start_file(struct lister *lister, uint32_t file)
{
    const struct tally *tally = lister->tally;
    const int64_t *self = costs_read(&tally->file_self, file);
    struct excerpt_heading heading = {
        .name = tally->files.at[file].label,
        .place = "",
        .problem = phrase_source_problem(tally->files.at[file].source),
        .url = phrase_source_url(lister->arena, lister->options->source_url, tally, file, 1),
        .phrases = phrases_of_shares(lister->arena, lister->selection, self, lister->options->look),
        .share = measure_share(lister->selection->rank, tally, self),
    };
    return excerpt_start(lister->blocks, &lister->style, heading);
}

static int by_start(const void *left, const void *right)
{
    const struct subheading *a = left, *b = right;
    if (a->start.file != b->start.file)
        return ORDER(a->start.file, b->start.file);
    return a->start.number != b->start.number ? ORDER(a->start.number, b->start.number)
                                              : ORDER(a->function, b->function);
}

static void gather_subheadings(struct lister *lister)
{
    const struct tally *tally = lister->tally;
    for (uint32_t id = 1; id < tally->functions.count; id++) {
        if (tally->functions.at[id].line && !wording_is_title(tally, id) &&
            lister->scope.files[quotes_function_file(&lister->quotes, id)])
            ARRAY_PUSH(lister->subheadings, (struct subheading){start_of(lister, id), id});
    }
    ARRAY_SORT(lister->subheadings, by_start);
    lister->first_subheading = arena_alloc(lister->arena, tally->files.count, sizeof(uint32_t));
    for (uint32_t i = lister->subheadings.count; i-- > 0;)
        lister->first_subheading[lister->subheadings.at[i].start.file] = i;
}

/* Prints a line of a whole file, after the heading of each function that starts by then. */
static void print_in_file(struct lister *lister, struct excerpt *excerpt, struct place place)
{
    for (uint32_t *next = &lister->first_subheading[place.file]; *next < lister->subheadings.count;
         ++*next) {
        const struct subheading *heading = &lister->subheadings.at[*next];
        if (heading->start.file != place.file || heading->start.number > place.number)
            break;
        excerpt_subheading(excerpt, heading_for(lister, heading->function));
        lister->functions_shown[heading->function] = true;
    }
    print_line(lister, excerpt, place);
}

static bool add_whole_file(struct lister *lister, const struct ranked *row)
{
    const struct tally_file *file = &lister->tally->files.at[row->id];
    if (!file->line_count || !lister->scope.files[row->id] ||
        !is_listable(lister, row->id, row->id))
        return false;
    struct excerpt *excerpt = start_file(lister, row->id);
    const struct text_lines *text = quotes_file(&lister->quotes, row->id);
    for (uint32_t i = 0; i < text->lines.count; i++)
        print_in_file(lister, excerpt, (struct place){row->id, text->first + i});
    for (uint32_t line = file->first_line; line < file->first_line + file->line_count; line++)
        print_in_file(lister, excerpt, place_of(lister->tally, line));
    excerpt_finish(excerpt);
    return true;
}

/* A note is shown even where the code is cold. */
static void add_remaining_notes(struct lister *lister)
{
    ARRAY_EACH (pin, lister->options->pins->placed) {
        struct place place = {pin->file, pin->line};
        bool repeats = pin != lister->options->pins->placed.at && pin[-1].function == pin->function;
        if (pin->function && !lister->functions_shown[pin->function] && !repeats) {
            excerpt_finish(
                excerpt_start(lister->blocks, &lister->style, heading_for(lister, pin->function)));
        } else if (!pin->function && !was_printed(lister, place)) {
            struct excerpt *excerpt = start_file(lister, pin->file);
            lister->anchors.count = 0;
            add_anchor(lister, pin->file, place, 0);
            print_anchors(lister, excerpt, (struct place){pin->file, 0});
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
    struct ranking ranking =
        ranking_of(tally, lister->selection->rank, by_file ? BY_FILE : BY_FUNCTION, ORDER_SELF);
    lister->functions_shown = arena_alloc(lister->arena, tally->functions.count, sizeof(bool));
    if (by_file)
        gather_subheadings(lister);
    uint32_t count = 0;
    ARRAY_EACH (row, ranking) {
        if (options->limit && count == options->limit)
            break;
        if (by_file)
            count += add_whole_file(lister, row);
        else
            count += lister->functions_shown[row->id] = add_function(lister, row);
    }
    if (!lister->scope.filtered)
        add_remaining_notes(lister);
    free(ranking.at);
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
        if (measure == selection->rank || (!style->heat && measure_adds_up(measure)))
            style->heat = measure;
    }
    if (!style->heat)
        style->heat = selection->rank;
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
        .style = {.selection = selection,
                  .look = options->look,
                  .pins = options->pins,
                  .code = options->instructions ? &code : NULL},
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
        add_blocks(&lister);
        scope_accounts(value_add_object(to, "accounts"), &lister.scope, selection, options->look);
    }
    scope_free(&lister.scope);
    quotes_free(&lister.quotes);
    free(lister.printed.at);
    index_free(&lister.printed_index);
    free(lister.anchors.at);
    free(lister.subheadings.at);
    graph_free(&lister.graph);
    free(lister.style.columns.at);
    instructions_free(&code);
    return ok;
}
