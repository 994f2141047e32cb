#include "annotate/view/threads/table.h"

#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"

enum {
    NAME_WIDTH = 40
};

static uint32_t shown_count(const struct thread_table *table)
{
    uint32_t count = table->costs->ranked.count;
    return table->limit ? MIN(table->limit, count) : count;
}

static bool is_further(const struct thread_table *table, const struct measure *measure)
{
    return measure != table->costs->measure &&
           tally_part_of(table->costs->tally, measure->column) == table->costs->part;
}

void thread_table_records(struct value *to, const struct thread_table *table)
{
    static const char *const fixed[] = {"self", "thread", "tid", "pid"};
    struct value *columns = value_add_texts(to, "columns", fixed, COUNT_OF(fixed));
    struct value *rows = value_add_list(to, "rows");
    for (uint32_t i = 0; i < shown_count(table); i++) {
        const struct thread_cost *thread = &table->costs->ranked.at[i];
        struct value *record = value_add_object(rows, NULL);
        number_add_figure(record, "self", table->costs->measure, thread->costs);
        value_add_known_text(record, "thread", thread->thread.name);
        value_add_known_int(record, "tid", thread->thread.tid);
        value_add_known_int(record, "pid", thread->thread.pid);
    }
    ARRAY_EACH (each, table->selection->shown) {
        if (!is_further(table, *each))
            continue;
        const char *key = arena_printf(value_arena(to), "self:%s:%s", (*each)->tool, (*each)->name);
        value_add_text(columns, NULL, key);
        const struct thread_cost *thread = table->costs->ranked.at;
        VALUE_EACH (record, rows)
            number_add_figure(record, key, *each, thread++->costs);
    }
}

static bool has_times(const struct thread_table *table)
{
    return table->costs->part->profile->time_step > 0;
}

static void add_columns(struct grid *grid, const struct thread_table *table)
{
    grid_column(grid, "", "thread", ALIGN_LEFT);
    grid_column(grid, "", "tid", ALIGN_RIGHT);
    grid_column(grid, "", table->costs->measure->name, ALIGN_RIGHT);
    grid_column(grid, "", "share", ALIGN_RIGHT);
    ARRAY_EACH (measure, table->selection->shown)
        if (is_further(table, *measure))
            grid_column(grid, "", (*measure)->name, ALIGN_RIGHT);
    if (has_times(table))
        grid_column(grid, "", "seen", ALIGN_RIGHT);
    grid_column(grid, "", "spends most in", ALIGN_LEFT);
}

static void add_figure(struct grid *grid, const char *text)
{
    grid_cell(grid, text ? text : ".");
}

static void start_row(struct grid *grid, struct arena *arena, const struct thread_table *table,
                      const struct thread_cost *thread)
{
    const struct measure *rank = table->costs->measure;
    double share = measure_share(rank, table->costs->tally, thread->costs);
    wording_add_heat(grid_row(grid), thread->id == NO_ID ? 0 : share);
    grid_cell(grid, thread->id == UNKNOWN
                        ? UNATTRIBUTED
                        : wording_clipped(arena, span_of(thread->thread.name), NAME_WIDTH));
    grid_cell(grid, thread->thread.tid ? arena_printf(arena, "%u", thread->thread.tid) : NULL);
    add_figure(grid, number_of_measure(arena, rank, thread->costs, table->look.exact));
    add_figure(grid, share == 0 ? NULL : number_percent(arena, share));
    ARRAY_EACH (measure, table->selection->shown)
        if (is_further(table, *measure))
            add_figure(grid, number_of_measure(arena, *measure, thread->costs, table->look.exact));
}

/* "0.25-1.40 s", as --time takes it: widened to the digits shown. */
static const char *span_seen(struct arena *arena, const struct thread_cost *thread, uint64_t step)
{
    enum {
        NS_PER_DIGIT = 10000000
    };
    uint64_t from = thread->first / NS_PER_DIGIT;
    uint64_t to = (thread->last + step + NS_PER_DIGIT - 1) / NS_PER_DIGIT;
    return arena_printf(arena, "%.2f-%.2f s", (double)from / 100, (double)to / 100);
}

/* "grid.c:14, column_sum (61%)" */
static void add_place(struct grid *grid, struct arena *arena, const struct thread_table *table,
                      struct thread_place place, int64_t whole)
{
    const struct tally *tally = table->costs->tally;
    struct tally_line line = tally->lines.at[place.line];
    const char *where = wording_place(arena, tally, line.file, line.number);
    if (place.count <= 0 || whole <= 0 || (place.function == UNKNOWN && !*where)) {
        grid_cell(grid, NULL);
        return;
    }
    struct value *cell =
        grid_cell(grid, arena_printf(arena, "%s%s%s (%s)", where, *where ? ", " : "",
                                     wording_function(arena, tally, place.function,
                                                      table->look.width ? NAME_WIDTH : 0),
                                     number_percent(arena, (double)place.count / (double)whole)));
    if (table->link && *where)
        value_add_text(cell, "href", table->link(table->context, arena, line.file, line.number));
}

static void add_remainder(struct grid *grid, struct arena *arena, const struct thread_table *table)
{
    const struct thread_costs *costs = table->costs;
    uint32_t shown = shown_count(table), width = costs->tally->columns.count;
    if (shown == costs->ranked.count)
        return;
    struct thread_cost rest = {.id = NO_ID, .costs = arena_alloc(arena, width, sizeof(int64_t))};
    rest.thread.name = arena_printf(
        arena, "(%s)", number_counted(arena, costs->ranked.count - shown, "more thread"));
    for (uint32_t i = shown; i < costs->ranked.count; i++)
        tally_add_counts(rest.costs, costs->ranked.at[i].costs, width);
    start_row(grid, arena, table, &rest);
    if (has_times(table))
        grid_cell(grid, NULL);
    grid_cell(grid, NULL);
}

void thread_table_grid(struct value *to, const struct thread_table *table)
{
    struct arena *arena = value_arena(to);
    struct grid *grid = grid_new(to);
    AUTO_FREE struct thread_place *hottest = thread_costs_hottest(table->costs, NULL);
    add_columns(grid, table);
    for (uint32_t i = 0; i < shown_count(table); i++) {
        const struct thread_cost *thread = &table->costs->ranked.at[i];
        start_row(grid, arena, table, thread);
        if (has_times(table))
            grid_cell(grid, span_seen(arena, thread, table->costs->part->profile->time_step));
        add_place(grid, arena, table, hottest[thread->id], thread->count);
    }
    add_remainder(grid, arena, table);
    grid_finish(grid);
    value_add_null(to, "href"); /* For the cells that have none of their own. */
}
