#include "annotate/analysis/diff/comparison.h"

#include "annotate/analysis/diff/cells.h"
#include "annotate/analysis/diff/match_names.h"
#include "annotate/analysis/diff/match_sources.h"
#include "annotate/analysis/diff/statuses.h"

#define CELL_KEY_SIZE offsetof(struct comparison_cell, row)
#define LINE_KEY_SIZE offsetof(struct compared_line, function)

static void gather_cells(struct comparison *comparison, enum side side, struct index *index)
{
    const struct profile *profile = comparison_profile(comparison, side);
    uint32_t *ids = arena_alloc(&comparison->arena, profile->self.rows, sizeof *ids);
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        const int64_t *costs = costs_read(&profile->self, id);
        ids[id] = NO_ID;
        if (!costs_any(costs, profile->events.count))
            continue;
        const struct location *location = &profile->locations.at[id];
        struct comparison_cell cell = {
            .function = comparison->ids[side].function[profile_outermost(profile, id)->function],
            .file = comparison->ids[side].file[location->file],
            .number = location->line,
        };
        if (cell.file == UNKNOWN && !cell.number)
            cell.file = comparison->functions.at[cell.function].file;
        ids[id] = index_intern(index, KEYED(comparison->cells, CELL_KEY_SIZE), &cell);
        if (ids[id] == comparison->cells.count)
            ARRAY_PUSH(comparison->cells, cell);
        comparison->cells.at[ids[id]].has_cost[side] = true;
        comparison->functions.at[cell.function].has_cost[side] = true;
        comparison->functions.at[cell.function].has_lines[side] |= cell.number != 0;
        metric_add(comparison->metric, side, costs, &comparison->cells.at[ids[id]].change);
    }
    comparison->ids[side].cell = ids;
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
        uint32_t *ids = comparison->ids[side].cell;
        for (uint32_t location = 0; location < comparison_profile(comparison, side)->self.rows;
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

struct comparison *comparison_new(const struct metric *metric, const struct string_list *touched)
{
    struct comparison *comparison = memory_zeroed(1, sizeof *comparison);
    comparison->metric = metric;
    match_names(comparison);

    struct index cells = {0};
    gather_cells(comparison, SIDE_OLD, &cells);
    gather_cells(comparison, SIDE_NEW, &cells);
    index_free(&cells);
    sort_cells(comparison);
    ARRAY_EACH (cell, comparison->cells)
        metric_judge(metric, &cell->change);

    match_sources(comparison, touched);
    statuses_describe(comparison);
    list_lines(comparison);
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

struct changes comparison_measure(const struct comparison *comparison, const struct metric *metric,
                                  struct cost_filter filter, struct arena *arena)
{
    struct changes changes = {
        .functions = arena_alloc(arena, comparison->functions.count, sizeof(struct change)),
        .lines = arena_alloc(arena, comparison->lines.count, sizeof(struct change)),
    };
    for (enum side side = 0; side < SIDES; side++) {
        const struct costs *self = &comparison_profile(comparison, side)->self;
        for (uint32_t location = 0; location < self->rows; location++) {
            uint32_t id = comparison->ids[side].cell[location];
            if (id == NO_ID || !is_selected(filter, &comparison->cells.at[id]))
                continue;
            struct change cost = {0};
            metric_add(metric, side, costs_read(self, location), &cost);
            diff_add_change(&changes.total, &cost);
            diff_add_change(&changes.functions[comparison->cells.at[id].function], &cost);
            diff_add_change(&changes.lines[comparison->cells.at[id].row[side]], &cost);
        }
    }
    metric_judge(metric, &changes.total);
    for (uint32_t id = 0; id < comparison->functions.count; id++)
        metric_judge(metric, &changes.functions[id]);
    for (uint32_t id = 0; id < comparison->lines.count; id++)
        metric_judge(metric, &changes.lines[id]);
    return changes;
}

static bool leaves_object(const struct profile *profile, const struct arc *arc)
{
    uint32_t caller = profile_outermost(profile, arc->site)->function;
    return profile->functions.at[caller].object != profile->functions.at[arc->callee].object;
}

struct changes comparison_measure_calls_out(const struct comparison *comparison,
                                            const struct metric *metric, struct cost_filter filter,
                                            struct arena *arena)
{
    struct change *lines = arena_alloc(arena, comparison->lines.count, sizeof *lines);
    for (enum side side = 0; side < SIDES; side++) {
        const struct profile *profile = comparison_profile(comparison, side);
        for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
            const struct arc *arc = &profile->arcs.at[id];
            uint32_t cell =
                arc->site < profile->self.rows ? comparison->ids[side].cell[arc->site] : NO_ID;
            if (cell != NO_ID && is_selected(filter, &comparison->cells.at[cell]) &&
                leaves_object(profile, arc))
                metric_add(metric, side, costs_read(&profile->arc_costs, id),
                           &lines[comparison->cells.at[cell].row[side]]);
        }
    }
    for (uint32_t id = 0; id < comparison->lines.count; id++)
        metric_judge(metric, &lines[id]);
    return (struct changes){.lines = lines};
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
