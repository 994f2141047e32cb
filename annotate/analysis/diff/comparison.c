#include "annotate/analysis/diff/comparison.h"

#include "annotate/analysis/diff/cells.h"
#include "annotate/analysis/diff/match_names.h"
#include "annotate/analysis/diff/match_own_files.h"
#include "annotate/analysis/diff/match_sources.h"
#include "annotate/analysis/diff/renames.h"
#include "annotate/analysis/diff/runs.h"
#include "annotate/analysis/diff/statuses.h"

#define CELL_KEY_SIZE offsetof(struct comparison_cell, row)
#define LINE_KEY_SIZE offsetof(struct compared_line, function)

static uint32_t cell_for(struct comparison *comparison, enum side side, uint32_t place,
                         struct index *index)
{
    const struct profile *all = comparison->pools[side].all;
    const struct compared_ids *ids = &comparison->pool_ids[side];
    const struct location *location = &all->locations.at[place];
    struct comparison_cell cell = {
        .function = ids->function[profile_outermost(all, place)->function],
        .file = ids->file[location->file],
        .number = location->line,
    };
    struct compared_function *function = &comparison->functions.at[cell.function];
    if (cell.file == UNKNOWN && !cell.number)
        cell.file = function->file;
    function->has_cost[side] = true;
    function->has_lines[side] |= cell.number != 0;
    return ARRAY_INTERN(comparison->cells, index, CELL_KEY_SIZE, cell);
}

static void gather_side(struct comparison *comparison, enum side side, struct index *index)
{
    uint32_t count = comparison->pools[side].all->locations.count;
    uint32_t *ids = arena_alloc(&comparison->arena, count, sizeof *ids);
    for (uint32_t place = 0; place < count; place++)
        ids[place] = NO_ID;
    ARRAY_EACH (run, comparison->pools[side].runs)
        for (uint32_t id = 0; id < run->profile->self.rows; id++) {
            const int64_t *costs = costs_read(&run->profile->self, id);
            if (!costs_any(costs, run->profile->events.count))
                continue;
            uint32_t place = pool_id(run->locations, id);
            if (ids[place] == NO_ID)
                ids[place] = cell_for(comparison, side, place, index);
            comparison->cells.at[ids[place]].has_cost[side] = true;
            metric_add(comparison->metric, side, costs, &comparison->cells.at[ids[place]].change);
        }
    comparison->pool_ids[side].cell = ids;
}

static int by_place(const void *a, const void *b)
{
    const struct comparison_cell *left = a, *right = b;
    int order = ORDER(left->function, right->function);
    order = order ? order : ORDER(left->file, right->file);
    return order ? order : ORDER(left->number, right->number);
}

/* `row` is not in use yet, and carries each cell's first index through the sort. */
static void sort_cells(struct comparison *comparison)
{
    AUTO_FREE uint32_t *sorted_id = memory_zeroed(comparison->cells.count, sizeof *sorted_id);
    for (uint32_t id = 0; id < comparison->cells.count; id++)
        comparison->cells.at[id].row[0] = id;
    ARRAY_SORT(comparison->cells, by_place);
    for (uint32_t id = 0; id < comparison->cells.count; id++)
        sorted_id[comparison->cells.at[id].row[0]] = id;
    for (enum side side = 0; side < SIDES; side++) {
        uint32_t *ids = comparison->pool_ids[side].cell;
        for (uint32_t location = 0; location < comparison->pools[side].all->locations.count;
             location++)
            ids[location] = ids[location] == NO_ID ? NO_ID : sorted_id[ids[location]];
    }
}

const struct line_pair *comparison_pair(const struct compared_file *file, enum side side,
                                        uint32_t line)
{
    const struct linemap_side *text = side == SIDE_OLD ? &file->map->before : &file->map->after;
    return &file->map->pairs.at[text->pair_of[line - file->source[side]->lines_above]];
}

void comparison_numbers(const struct compared_file *file, const struct line_pair *pair,
                        uint32_t lines[SIDES])
{
    uint32_t in_text[] = {pair->old_line, pair->new_line};
    for (enum side side = 0; side < SIDES; side++)
        lines[side] = in_text[side] ? in_text[side] + file->source[side]->lines_above : 0;
}

static struct compared_line line_of_cell(const struct comparison *comparison,
                                         const struct comparison_cell *cell, enum side side)
{
    const struct compared_file *file = &comparison->files.at[cell->file];
    const struct compared_function *function = &comparison->functions.at[cell->function];
    struct compared_line line = {
        .file = cell->file, .lineless_in = NO_ID, .function = cell->function};
    if (!cell->number || file->matching == LINES_UNMATCHED ||
        comparison_lacks_lines(function, !side)) {
        line.file = function->file == UNKNOWN ? cell->file : function->file;
        line.lineless_in = cell->function;
        line.status = function->status;
    } else if (file->matching == LINES_BY_NUMBER) {
        line.line[SIDE_OLD] = line.line[SIDE_NEW] = cell->number;
    } else {
        const struct line_pair *pair = comparison_pair(file, side, cell->number);
        comparison_numbers(file, pair, line.line);
        line.status = pair->status;
    }
    return line;
}

static void list_lines(struct comparison *comparison)
{
    AUTO(index) index = {0};
    AUTO_FREE uint64_t *largest =
        memory_zeroed((size_t)comparison->cells.count * SIDES, sizeof *largest);
    ARRAY_EACH (cell, comparison->cells)
        for (enum side side = 0; side < SIDES; side++) {
            if (!cell->has_cost[side])
                continue;
            struct compared_line line = line_of_cell(comparison, cell, side);
            uint32_t row = index_intern(&index, KEYED(comparison->lines, LINE_KEY_SIZE), &line);
            if (row == comparison->lines.count || !comparison->lines.at)
                ARRAY_PUSH(comparison->lines, line);
            if (decimal_magnitude(cell->change.cost[side]) > largest[row]) {
                largest[row] = decimal_magnitude(cell->change.cost[side]);
                comparison->lines.at[row].function = cell->function;
            }
            cell->row[side] = row;
        }
}

static void gather_cells(struct comparison *comparison)
{
    AUTO(index) index = {0};
    comparison->cells.count = comparison->lines.count = 0;
    gather_side(comparison, SIDE_OLD, &index);
    gather_side(comparison, SIDE_NEW, &index);
    sort_cells(comparison);
}

static uint32_t *ids_through(struct comparison *comparison, const uint32_t *places, uint32_t *ids,
                             uint32_t count)
{
    uint32_t *shown = places ? arena_alloc(&comparison->arena, count, sizeof *shown) : ids;
    for (uint32_t id = 0; places && id < count; id++)
        shown[id] = ids[places[id]];
    return shown;
}

static struct compared_ids ids_of_shown(struct comparison *comparison, enum side side)
{
    const struct profile *shown = comparison_profile(comparison, side);
    const struct pool *pool = &comparison->pools[side];
    struct compared_ids ids = comparison->pool_ids[side];
    return (struct compared_ids){
        ids_through(comparison, pool->files, ids.file, shown->files.count),
        ids_through(comparison, pool->functions, ids.function, shown->functions.count),
        ids_through(comparison, pool_run(pool, shown)->locations, ids.cell,
                    shown->locations.count)};
}

struct comparison *comparison_new(const struct metric *metric, const struct string_list *touched)
{
    struct comparison *comparison = memory_zeroed(1, sizeof *comparison);
    comparison->metric = metric;
    for (enum side side = 0; side < SIDES; side++)
        comparison->pools[side] = pool_of(metric->side[side].study, metric->side[side].profile);
    match_names(comparison);
    match_own_files(comparison);
    gather_cells(comparison);
    match_sources(comparison, touched);
    statuses_describe(comparison);
    list_lines(comparison);
    if (renames_follow(comparison)) {
        gather_cells(comparison);
        list_lines(comparison);
    }
    for (enum side side = 0; side < SIDES; side++)
        comparison->ids[side] = ids_of_shown(comparison, side);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    ARRAY_EACH (file, comparison->files) {
        linemap_free(file->map);
        text_lines_free(&file->text[SIDE_OLD]);
        text_lines_free(&file->text[SIDE_NEW]);
    }
    free(comparison->files.at);
    free(comparison->functions.at);
    free(comparison->lines.at);
    free(comparison->cells.at);
    pool_free(&comparison->pools[SIDE_OLD]);
    pool_free(&comparison->pools[SIDE_NEW]);
    arena_free(&comparison->arena);
    free(comparison);
}

bool comparison_covers(const struct comparison *comparison, const struct metric *metric)
{
    return metric_has_places(metric) &&
           metric->side[SIDE_OLD].profile == comparison_profile(comparison, SIDE_OLD) &&
           metric->side[SIDE_NEW].profile == comparison_profile(comparison, SIDE_NEW);
}

static bool is_selected(struct cost_filter filter, const struct comparison_cell *cell)
{
    return (!filter.functions || filter.functions[cell->function]) &&
           (!filter.files || filter.files[cell->file]);
}

enum row_kind {
    ROW_TOTAL,
    ROW_FUNCTION,
    ROW_LINE,
};

struct measuring {
    const struct comparison *comparison;
    struct cost_filter filter;
    enum row_kind kind;
};

/* The row for a location of the run, or NO_ID if its cost does not count. */
static uint32_t row_of(const struct measuring *how, const struct pooled_run *run, enum side side,
                       uint32_t location)
{
    const struct profile *profile = run->profile;
    if (!costs_any(costs_read(&profile->self, location), profile->events.count))
        return NO_ID;
    uint32_t id = how->comparison->pool_ids[side].cell[pool_id(run->locations, location)];
    const struct comparison_cell *cell = &how->comparison->cells.at[id];
    if (!is_selected(how->filter, cell))
        return NO_ID;
    return how->kind == ROW_LINE ? cell->row[side] : how->kind == ROW_FUNCTION ? cell->function : 0;
}

static void add_self(const void *context, const struct metric *metric, enum side side,
                     struct change *rows)
{
    const struct measuring *how = context;
    const struct profile *profile = metric->side[side].profile;
    const struct pooled_run *run = pool_run(&how->comparison->pools[side], profile);
    for (uint32_t location = 0; location < profile->self.rows; location++) {
        uint32_t row = row_of(how, run, side, location);
        if (row != NO_ID)
            metric_add(metric, side, costs_read(&profile->self, location), &rows[row]);
    }
}

static struct change *measure_rows(struct measuring how, const struct metric *metric,
                                   runs_adder *add, struct arena *arena)
{
    uint32_t counts[] = {1, how.comparison->functions.count, how.comparison->lines.count};
    struct change *rows = arena_alloc(arena, counts[how.kind], sizeof *rows);
    runs_measure(metric, add, &how, rows, counts[how.kind]);
    return rows;
}

struct change comparison_measure_total(const struct comparison *comparison,
                                       const struct metric *metric, struct cost_filter filter)
{
    struct change total = {0};
    runs_measure(metric, add_self, &(struct measuring){comparison, filter, ROW_TOTAL}, &total, 1);
    return total;
}

struct changes comparison_measure(const struct comparison *comparison, const struct metric *metric,
                                  struct cost_filter filter, struct arena *arena)
{
    return (struct changes){
        comparison_measure_total(comparison, metric, filter),
        measure_rows((struct measuring){comparison, filter, ROW_FUNCTION}, metric, add_self, arena),
        measure_rows((struct measuring){comparison, filter, ROW_LINE}, metric, add_self, arena)};
}

bool comparison_has_lines(const struct comparison *comparison)
{
    ARRAY_EACH (line, comparison->lines)
        if (line->lineless_in == NO_ID)
            return true;
    return false;
}

bool comparison_has_functions(const struct comparison *comparison)
{
    ARRAY_EACH (function, comparison->functions)
        if (*function->name &&
            strcmp(function->name, comparison_path(&comparison->files.at[function->file])) != 0)
            return true;
    return false;
}

const char *comparison_path(const struct compared_file *file)
{
    return file->source[file->source[SIDE_NEW] ? SIDE_NEW : SIDE_OLD]->path;
}

bool comparison_text(const struct compared_file *file, enum side side, uint32_t line,
                     struct span *text)
{
    *text = SPAN("");
    return !file->refuted[side] && text_line(&file->text[side], line, text);
}
