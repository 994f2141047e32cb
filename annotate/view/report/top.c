#include "annotate/view/report/top.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/growth_fields.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/quotes.h"

enum {
    USUAL_TEXT_WIDTH = 44,
    LEAST_TEXT_WIDTH = 30,
};

static uint32_t shown_count(const struct top *top)
{
    uint32_t count = top->limit ? MIN(top->limit, top->ranking.count) : top->ranking.count;
    while (top->hides_free_rows && count &&
           !measure_count(top->selection->rank, top->ranking.at[count - 1].self))
        count--;
    return count;
}

struct measure_keys {
    const struct measure *measure;
    const char *self, *inclusive;
};

static void add_figures(struct value *to, const struct top *top, const struct ranked *row,
                        const struct measure_keys *keys)
{
    const struct tally *tally = top->selection->tally;
    bool absent = top->by == BY_LINE && row->id != UNKNOWN &&
                  !tally_part_of(tally, keys->measure->column)->has_lines;
    bool has_inclusive = !absent && ranking_has_part(row->inclusive_known, tally, keys->measure);
    number_add_figure(to, keys->self, keys->measure, absent ? NULL : row->self);
    number_add_figure(to, keys->inclusive, keys->measure, has_inclusive ? row->inclusive : NULL);
}

void top_records(struct value *to, const struct top *top)
{
    static const char *const fixed[] = {"self", "inclusive", "calls", "function",
                                        "file", "line",      "object"};
    const struct selection *selection = top->selection;
    const struct tally *tally = selection->tally;
    struct arena *arena = value_arena(to);
    struct value *columns = value_add_texts(to, "columns", fixed, COUNT_OF(fixed));
    struct value *rows = value_add_list(to, "rows");
    AUTO_FREE ARRAY(struct measure_keys) further = {0};
    ARRAY_EACH (each, selection->shown) {
        const struct measure *measure = *each;
        if (measure == selection->rank)
            continue;
        struct measure_keys keys = {
            measure, arena_printf(arena, "self:%s:%s", measure->tool, measure->name),
            arena_printf(arena, "inclusive:%s:%s", measure->tool, measure->name)};
        value_add_text(columns, NULL, keys.self);
        value_add_text(columns, NULL, keys.inclusive);
        ARRAY_PUSH(further, keys);
    }
    if (top->with_source)
        value_add_text(columns, NULL, "source");
    const struct measure *grown = growth_measure(selection);
    if (grown)
        growth_add_columns(columns);
    AUTO(quotes) quotes = {.tally = tally};
    for (uint32_t i = 0, count = shown_count(top); i < count; i++) {
        const struct ranked *row = &top->ranking.at[i];
        struct value *record = value_add_object(rows, NULL);
        add_figures(record, top, row, &(struct measure_keys){selection->rank, "self", "inclusive"});
        value_add_known_int(record, "calls", row->calls);
        value_add_known_text(record, "function", tally->functions.at[row->function].name);
        value_add_known_text(record, "file", tally->files.at[row->file].path);
        value_add_known_int(record, "line", row->line);
        value_add_known_text(record, "object", tally->objects.at[row->object].path);
        ARRAY_EACH (keys, further)
            add_figures(record, top, row, keys);
        struct span source;
        if (top->with_source && text_line(quotes_file(&quotes, row->file), row->line, &source))
            value_add_copy(record, "source", source);
        else if (top->with_source)
            value_add_null(record, "source");
        if (grown)
            growth_add_fields(record, growth_of_row(tally, grown, top->by, row->id));
    }
}

struct table {
    const struct top *top;
    const struct tally *tally;
    struct look look;
    struct arena *arena;
    struct grid *grid;
    struct quotes quotes;
    bool has_inclusive, has_calls, has_estimates;
};

static void add_columns(struct table *table)
{
    static const char *const titles[][2] = {
        [BY_FUNCTION] = {"function", "place"},
        [BY_LINE] = {"line", "source"},
        [BY_FILE] = {"file", ""},
        [BY_OBJECT] = {"object", ""},
    };
    const struct selection *selection = table->top->selection;
    const char *group = number_title(table->arena, selection->rank, table->tally);
    bool several_tools = group != selection->rank->name;
    const char *of_rank[] = {"self", "share", table->has_inclusive ? "inclusive" : NULL,
                             table->has_calls ? "calls" : NULL,
                             table->has_calls ? "per call" : NULL};
    for (size_t i = 0; i < COUNT_OF(of_rank); i++)
        if (of_rank[i])
            value_add_bool(grid_column(table->grid, group, of_rank[i], ALIGN_RIGHT), "ranks", true);
    ARRAY_EACH (measure, selection->shown)
        if (*measure != selection->rank)
            grid_column(table->grid, several_tools ? (*measure)->tool : "", (*measure)->name,
                        ALIGN_RIGHT);
    if (growth_measure(selection))
        grid_column(table->grid, "", "growth", ALIGN_LEFT);
    for (int i = 0; i < 2 && *titles[table->top->by][i]; i++)
        grid_column(table->grid, "", titles[table->top->by][i], ALIGN_LEFT);
}

static const char *figure(const struct table *table, const struct measure *measure,
                          const int64_t *row)
{
    const char *text = number_of_measure(table->arena, measure, row, table->look.exact);
    return text ? text : ".";
}

static void add_inclusive_cells(struct table *table, const struct ranked *row)
{
    const struct measure *rank = table->top->selection->rank;
    bool known = ranking_has_part(row->inclusive_known, table->tally, rank);
    bool estimated = known && ranking_has_part(row->estimated_by, table->tally, rank) &&
                     measure_count(rank, row->inclusive) != measure_count(rank, row->self);
    bool is_bound = known && phrase_is_lower_bound(table->tally, rank);
    table->has_estimates = table->has_estimates || (estimated && !is_bound);
    const char *inclusive = known ? figure(table, rank, row->inclusive) : NULL;
    if (table->has_inclusive)
        grid_cell(table->grid,
                  estimated || is_bound
                      ? arena_printf(table->arena, "%s%s", phrase_estimate_mark(table->tally, rank),
                                     inclusive)
                      : inclusive);
    if (!table->has_calls)
        return;
    grid_cell(table->grid, row->calls ? number_text(table->arena, (struct decimal){row->calls, 0},
                                                    "", table->look.exact)
                                      : NULL);
    const char *each =
        number_per_call(table->arena, rank, known ? row->inclusive : row->self, row->calls);
    grid_cell(table->grid,
              is_bound ? phrase_estimate(table->arena, each, table->tally->with_lower_bounds,
                                         table->tally, rank)
                       : each);
}

static void add_cost_cells(struct table *table, const struct ranked *row)
{
    const struct selection *selection = table->top->selection;
    double share = measure_share(selection->rank, table->tally, row->self);
    wording_add_heat(grid_row(table->grid), row->id == NO_ID ? 0 : share);
    grid_cell(table->grid, figure(table, selection->rank, row->self));
    grid_cell(table->grid, share == 0 ? "." : number_percent(table->arena, share));
    add_inclusive_cells(table, row);
    ARRAY_EACH (measure, selection->shown) {
        bool absent = table->top->by == BY_LINE && row->line &&
                      !tally_part_of(table->tally, (*measure)->column)->has_lines;
        if (*measure != selection->rank)
            grid_cell(table->grid, absent ? NULL : figure(table, *measure, row->self));
    }
    if (growth_measure(selection))
        grid_cell(table->grid, growth_row_words(table->arena, selection, table->top->by, row->id));
}

/* About ten for each. */
static size_t width_of_figures(const struct table *table)
{
    size_t figures = table->top->selection->shown.count + 1U + table->has_inclusive +
                     (table->has_calls ? 2U : 0U) + (growth_measure(table->top->selection) != NULL);
    return figures * 10;
}

/* What is left of the width for the two columns of text. */
static size_t text_room(const struct table *table)
{
    size_t figures = width_of_figures(table);
    size_t least = table->top->may_lose_columns ? LEAST_TEXT_WIDTH : USUAL_TEXT_WIDTH;
    return table->look.width ? MAX(table->look.width, figures + least) - figures : 0;
}

static void add_place_cell(struct table *table, const struct ranked *row, const char *text)
{
    const char *url =
        phrase_source_url(table->arena, table->top->source_url, table->tally, row->file, row->line);
    value_add_text(grid_cell(table->grid, text), "link", url);
}

static void add_name_cells(struct table *table, const struct ranked *row)
{
    const struct tally *tally = table->tally;
    struct arena *arena = table->arena;
    size_t room = text_room(table);
    const char *place = wording_place(arena, tally, row->file, row->line);
    if (table->top->by == BY_FUNCTION) {
        const char *name = wording_function(arena, tally, row->function, room * 2 / 3);
        bool inlined = tally->functions.at[row->function].only_inlined;
        grid_cell(table->grid, inlined ? arena_printf(arena, "%s (inlined)", name) : name);
        add_place_cell(table, row,
                       wording_clipped(arena,
                                       span_of(*place ? place : wording_object(tally, row->object)),
                                       room / 3));
    } else if (table->top->by == BY_LINE) {
        struct span source = quotes_line(&table->quotes, row->file, row->line);
        if (!source.size && row->line && row->function != UNKNOWN)
            source = span_of(arena_printf(arena, "(in %s)",
                                          wording_function(arena, tally, row->function, room / 2)));
        add_place_cell(table, row, row->line ? place : "(no line)");
        grid_cell(table->grid, wording_clipped(arena, source, room * 2 / 3));
    } else {
        const char *path = table->top->by == BY_FILE ? tally->files.at[row->file].path
                                                     : tally->objects.at[row->object].path;
        grid_cell(table->grid, *path ? path : UNATTRIBUTED);
    }
}

static void add_remainder(struct table *table, uint32_t shown)
{
    static const char *const nouns[] = {"more function", "more line", "more file", "more object"};
    const struct top *top = table->top;
    uint32_t width = table->tally->columns.count;
    int64_t *sum = arena_alloc(table->arena, width, sizeof *sum);
    for (uint32_t i = shown; i < top->ranking.count; i++)
        tally_add_counts(sum, top->ranking.at[i].self, width);
    if (!costs_any(sum, width) && (top->hides_free_rows || shown == top->ranking.count))
        return;
    add_cost_cells(table, &(struct ranked){.id = NO_ID, .self = sum});
    const char *count = number_counted(table->arena, top->ranking.count - shown, nouns[top->by]);
    grid_cell(table->grid, arena_printf(table->arena, "(%s)", count));
    if (top->by == BY_FUNCTION || top->by == BY_LINE)
        grid_cell(table->grid, NULL);
}

void top_table(struct value *to, const struct top *top, struct look look)
{
    const struct tally *tally = top->selection->tally;
    struct table table = {.top = top,
                          .tally = tally,
                          .look = look,
                          .arena = value_arena(to),
                          .grid = grid_new(to),
                          .quotes = {.tally = tally}};
    uint32_t shown = shown_count(top);
    for (uint32_t i = 0; i < shown; i++) {
        const struct ranked *row = &top->ranking.at[i];
        table.has_inclusive |= ranking_has_part(row->inclusive_known, tally, top->selection->rank);
        table.has_calls |= row->calls > 0;
    }
    struct selection rank_alone = *top->selection;
    rank_alone.shown = (struct measure_list){&rank_alone.rank, 1, 1};
    struct top narrow = *top;
    narrow.selection = &rank_alone;
    if (top->may_lose_columns && look.width &&
        width_of_figures(&table) + LEAST_TEXT_WIDTH > look.width)
        table.top = &narrow;
    add_columns(&table);
    for (uint32_t i = 0; i < shown; i++) {
        struct ranked row = top->ranking.at[i];
        if (top->by == BY_FUNCTION) {
            row.file = quotes_function_file(&table.quotes, row.function);
            row.line = quotes_function_start(&table.quotes, row.function);
        }
        add_cost_cells(&table, &row);
        add_name_cells(&table, &row);
    }
    add_remainder(&table, shown);
    grid_finish(table.grid);
    /* For the cells and columns that have none of their own. */
    value_add_null(to, "link");
    value_add_bool(to, "ranks", false);
    value_add_bool(to, "has_estimates", table.has_estimates);
    quotes_free(&table.quotes);
}
