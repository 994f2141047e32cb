#include "annotate/view/report/calls.h"

#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/quotes.h"
#include "parsers/base/buffer.h"
#include "parsers/base/utf8.h"

/* In columns. */
enum {
    FIGURES = 34, /* With the gaps between all columns. */
    USUAL_PLACE = 18,
    LEAST_NAME = 30,
    LEAST_SOURCE = 20,
};

static const struct {
    const char *plural, *more, *arrow;
} words[DIRECTIONS] = {
    [TO_CALLERS] = {"callers", "more caller", "<- "},
    [TO_CALLEES] = {"callees", "more callee", "-> "},
};

static struct decimal cost_of(const struct calls *calls, int64_t count)
{
    return (struct decimal){count, calls->selection->rank->scale};
}

static int64_t self_cost(const struct calls *calls, uint32_t function)
{
    return measure_count(calls->selection->rank,
                         costs_read(&calls->selection->tally->function_self, function));
}

static void add_record(struct value *record, const struct calls *calls, const struct relative *row)
{
    const struct tally *tally = calls->selection->tally;
    const struct tally_function *function = &tally->functions.at[row->function];
    const struct tally_line *line = &tally->lines.at[row->line];
    value_add_int(record, "level", row->level);
    value_add_decimal(record, "inclusive", cost_of(calls, row->cost));
    if (row->level)
        value_add_null(record, "self");
    else
        value_add_decimal(record, "self", cost_of(calls, self_cost(calls, row->function)));
    value_add_known_int(record, "calls", row->calls);
    value_add_known_text(record, "function", function->name);
    value_add_known_text(record, "parent", tally->functions.at[row->parent_function].name);
    value_add_known_text(record, "file",
                         tally->files.at[row->level ? line->file : function->file].path);
    value_add_known_int(record, "line", row->level ? line->number : function->line);
    value_add_bool(record, "inlined", row->inlined);
    value_add_bool(record, "recursive", row->recursive);
    value_add_bool(record, "estimated", row->estimated);
}

void calls_records(struct value *to, const struct calls *calls)
{
    static const char *const columns[] = {"direction", "level",    "inclusive", "self",
                                          "calls",     "function", "parent",    "file",
                                          "line",      "inlined",  "recursive", "estimated"};
    value_add_texts(to, "columns", columns, COUNT_OF(columns));
    struct value *rows = value_add_list(to, "rows");
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        ARRAY_EACH (row, calls->relatives[direction]) {
            if (row->left_out)
                continue;
            struct value *record = value_add_object(rows, NULL);
            value_add_text(record, "direction", words[direction].plural);
            add_record(record, calls, row);
        }
    }
}

struct table {
    const struct calls *calls;
    const struct tally *tally;
    enum direction direction;
    struct arena *arena;
    struct grid *grid;
    struct quotes quotes;
    bool has_counts, has_estimates;
    size_t name_room, source_room; /* Or 0. */
};

static double share_of(const struct table *table, int64_t cost)
{
    int64_t total = measure_count(table->calls->selection->rank, table->tally->totals);
    return total ? (double)cost / (double)total : 0;
}

static const char *name_of(const struct table *table, const struct relative *row)
{
    AUTO(buffer) text = {0};
    for (uint32_t level = 1; level < row->level; level++)
        buffer_add_string(&text, table->calls->indent);
    buffer_add_string(&text, row->level ? words[table->direction].arrow : "");
    const char *remark = row->recursive ? " (recursive)" : "";
    if (!row->recursive && row->inlined)
        remark = table->direction == TO_CALLERS ? " (inlines it)" : " (inlined)";
    size_t taken = 2 * (size_t)row->level + strlen(remark);
    size_t room = table->name_room ? MAX(table->name_room, taken + LEAST_NAME) - taken : 0;
    if (row->left_out)
        buffer_printf(&text, "(%s)",
                      number_counted(table->arena, row->left_out,
                                     row->level ? words[table->direction].more : "more function"));
    else
        buffer_printf(&text, "%s%s",
                      wording_function(table->arena, table->tally, row->function, room), remark);
    return arena_copy(table->arena, buffer_span(&text));
}

/* The line that calls; or for a function that was asked about, its own place and cost. */
static void add_place(struct table *table, const struct relative *row)
{
    struct arena *arena = table->arena;
    struct tally_line line = table->tally->lines.at[row->line];
    const char *text = wording_clipped(arena, quotes_line(&table->quotes, line.file, line.number),
                                       table->source_room);
    if (!row->level && !row->left_out) {
        line.file = quotes_function_file(&table->quotes, row->function);
        line.number = quotes_function_start(&table->quotes, row->function);
        text = table->tally->functions.at[row->function].only_inlined
                   ? "(always inlined)"
                   : arena_printf(arena, "(%s in itself)",
                                  number_percent(arena, share_of(table, self_cost(table->calls,
                                                                                  row->function))));
    }
    grid_cell(table->grid, wording_place(arena, table->tally, line.file, line.number));
    grid_cell(table->grid, text);
}

static void add_row(struct table *table, const struct relative *row)
{
    const struct calls *calls = table->calls;
    struct arena *arena = table->arena;
    double share = share_of(table, row->cost);
    const char *cost = number_text(arena, cost_of(calls, row->cost), calls->selection->rank->unit,
                                   calls->look.exact);
    const char *none = row->left_out && !row->level ? NULL : ".";
    table->has_estimates |= row->estimated && row->cost;
    wording_add_heat(grid_row(table->grid), row->left_out ? 0 : share);
    grid_cell(table->grid,
              row->cost ? arena_printf(arena, "%s%s", row->estimated ? "~" : "", cost) : none);
    grid_cell(table->grid, row->cost ? number_percent(arena, share) : none);
    if (table->has_counts)
        grid_cell(table->grid, row->calls ? number_text(arena, (struct decimal){row->calls, 0}, "",
                                                        calls->look.exact)
                                          : NULL);
    grid_cell(table->grid, name_of(table, row));
    add_place(table, row);
}

/* The source gets what the names and places leave. */
static size_t room_for_source(const struct table *table)
{
    size_t name = 0, place = 0, width = table->calls->look.width;
    ARRAY_EACH (row, table->calls->relatives[table->direction]) {
        struct tally_line line = table->tally->lines.at[row->line];
        name = MAX(name, utf8_width(span_of(name_of(table, row))));
        place = MAX(place, utf8_width(span_of(
                               wording_place(table->arena, table->tally, line.file, line.number))));
    }
    size_t taken = FIGURES + name + place;
    return width ? MAX(width, taken + LEAST_SOURCE) - taken : 0;
}

static void add_tree(struct value *to, struct table *table)
{
    table->source_room = room_for_source(table);
    table->grid = grid_new(to);
    grid_column(table->grid, "", "inclusive", ALIGN_RIGHT);
    grid_column(table->grid, "", "share", ALIGN_RIGHT);
    if (table->has_counts)
        grid_column(table->grid, "", "calls", ALIGN_RIGHT);
    grid_column(table->grid, "", words[table->direction].plural, ALIGN_LEFT);
    grid_column(table->grid, "", "at", ALIGN_LEFT);
    grid_column(table->grid, "", "source", ALIGN_LEFT);
    ARRAY_EACH (row, table->calls->relatives[table->direction])
        add_row(table, row);
    grid_finish(table->grid);
}

void calls_tables(struct value *to, const struct calls *calls)
{
    const struct tally *tally = calls->selection->tally;
    size_t width = calls->look.width, others = FIGURES + USUAL_PLACE + LEAST_SOURCE;
    struct table table = {calls, tally, .arena = value_arena(to), .quotes = {.tally = tally},
                          .name_room = width ? MAX(width, others + 1) - others : 0};
    for (int direction = 0; direction < DIRECTIONS; direction++)
        ARRAY_EACH (row, calls->relatives[direction])
            table.has_counts |= row->calls > 0;
    struct value *trees = value_add_list(to, "trees");
    for (table.direction = 0; table.direction < DIRECTIONS; table.direction++)
        if (calls->relatives[table.direction].count)
            add_tree(value_add_object(trees, NULL), &table);
    value_add_bool(to, "has_estimates", table.has_estimates);
    quotes_free(&table.quotes);
}
