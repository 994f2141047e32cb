/* The edited lines, old and new, as the rows of a patch with their costs. */
#include "annotate/view/diff/edits.h"

#include "annotate/view/diff/sheet.h"

#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/utf8.h"

#include <math.h>

enum {
    FIGURES_WIDTH = 36,
    LEAST_SOURCE_WIDTH = 40,
};

struct patch {
    struct sheets sheets;
    const struct sheet *sheet;
    struct wording wording;
    size_t source_width;
    struct grid *grid;
    struct buffer spaced, printable;
};

static struct span row_text(const struct patch *patch, const struct sheet_row *row, enum side side)
{
    struct span text;
    comparison_text(patch->sheet->file, side, row->line[side], &text);
    return span_trim_right(text);
}

/* These rows go unescaped into a fenced block, which no row can close, as each starts with a
 * figure. */
static const char *fit_for_fence(struct patch *patch, struct span text)
{
    patch->spaced.size = patch->printable.size = 0;
    text_expand_tabs(text, 0, &patch->spaced);
    utf8_add_printable(&patch->printable, buffer_span(&patch->spaced));
    return wording_clipped(patch->wording.arena, buffer_span(&patch->printable),
                           patch->source_width);
}

static void add_costs(struct patch *patch, const struct change *change, bool before, bool after,
                      bool delta)
{
    const struct wording *wording = &patch->wording;
    bool shown[] = {before, after};
    for (enum side side = 0; side < SIDES; side++) {
        const char *cost = change->cost[side] ? diff_cost_words(wording, change->cost[side]) : ".";
        grid_cell(patch->grid, shown[side] ? cost : NULL);
    }
    const char *text = diff_delta_words(wording, diff_delta(change));
    if (change->verdict == VERDICT_NOISE)
        text = arena_printf(wording->arena, "(%s)", text);
    grid_cell(patch->grid, delta && costs_any(change->cost, SIDES) ? text : NULL);
}

static void add_line(struct patch *patch, const struct sheet_row *row, enum side side)
{
    bool same = row->status == CODE_SAME, last = side == SIDE_NEW || !row->line[SIDE_NEW];
    const char *text = fit_for_fence(patch, row_text(patch, row, side));
    value_add_text(grid_row(patch->grid), "mark", same ? " " : side == SIDE_OLD ? "-" : "+");
    grid_cell(patch->grid, arena_printf(patch->wording.arena, "%u", row->line[side]));
    add_costs(patch, &row->change, same || side == SIDE_OLD, side == SIDE_NEW, last);
    grid_cell(patch->grid, text);
    if (same || !last || !diff_is_real(&row->calls))
        return;
    value_add_text(grid_row(patch->grid), "mark", " ");
    grid_cell(patch->grid, NULL);
    add_costs(patch, &row->calls, true, true, true);
    grid_cell(patch->grid, arena_printf(patch->wording.arena, "%*s-> in what it calls",
                                        (int)strspn(text, " "), ""));
}

/* Beside the edits, the untouched lines where their effect shows. */
static bool is_telling(const struct patch *patch, const struct sheet_row *row)
{
    if (row->status != CODE_SAME)
        return row_text(patch, row, SIDE_OLD).size || row_text(patch, row, SIDE_NEW).size;
    return diff_is_real(&row->change) &&
           fabs((double)diff_delta(&row->change)) * 100 >= patch->sheet->weight;
}

struct candidate {
    uint64_t size;
    uint32_t row;
};

static uint64_t size_of(const struct sheet_row *row)
{
    uint64_t in_calls = row->status == CODE_SAME ? 0 : decimal_magnitude(diff_delta(&row->calls));
    return MAX(decimal_magnitude(diff_delta(&row->change)), in_calls);
}

static int largest_first(const void *a, const void *b)
{
    const struct candidate *left = a, *right = b;
    return left->size != right->size ? ORDER(right->size, left->size)
                                     : ORDER(left->row, right->row);
}

static int in_order(const void *a, const void *b)
{
    return ORDER(((const struct candidate *)a)->row, ((const struct candidate *)b)->row);
}

static void start_grid(struct patch *patch, struct value *list)
{
    static const char *const figures[] = {"line", "old", "new", "change"};
    struct value *file = value_add_object(list, NULL);
    value_add_text(file, "title",
                   wording_clipped(patch->wording.arena,
                                   span_of(sheet_title(patch->wording.arena, patch->sheet)), 200));
    patch->grid = grid_new(file);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        grid_column(patch->grid, "", figures[i], ALIGN_RIGHT);
    grid_column(patch->grid, "", "source", ALIGN_LEFT);
}

/* Takes from `room` what it shows, the largest changes first. Returns how many it left out. */
static uint32_t add_patch(struct value *list, struct patch *patch, const struct run_diff *diff,
                          uint32_t *room)
{
    struct sheet_rows rows = sheet_rows(diff, &patch->sheets, patch->sheet);
    ARRAY(struct candidate) chosen = {0};
    for (uint32_t i = 0; i < rows.count; i++)
        if (is_telling(patch, &rows.at[i]))
            ARRAY_PUSH(chosen, (struct candidate){size_of(&rows.at[i]), i});
    ARRAY_SORT(chosen, largest_first);
    uint32_t wanted = chosen.count;
    chosen.count = MIN(wanted, *room);
    *room -= chosen.count;
    ARRAY_SORT(chosen, in_order);
    if (chosen.count) {
        start_grid(patch, list);
        ARRAY_EACH (candidate, chosen) {
            const struct sheet_row *row = &rows.at[candidate->row];
            if (row->line[SIDE_OLD] && row->status != CODE_SAME)
                add_line(patch, row, SIDE_OLD);
            if (row->line[SIDE_NEW])
                add_line(patch, row, SIDE_NEW);
        }
        grid_finish(patch->grid);
    }
    free(chosen.at);
    free(rows.at);
    return wanted - chosen.count;
}

void diff_edits(struct value *to, const struct diff_view *view, uint32_t most_rows)
{
    struct value *list = value_add_list(to, "edits");
    struct patch patch = {.wording = diff_wording(view, value_arena(to))};
    if (diff_shows_lines(view))
        patch.sheets = sheets_of(view->diff);
    if (view->look.width)
        patch.source_width =
            MAX(view->look.width, FIGURES_WIDTH + LEAST_SOURCE_WIDTH) - FIGURES_WIDTH;
    uint32_t left_out = 0;
    ARRAY_EACH (sheet, patch.sheets) {
        patch.sheet = sheet;
        if (sheet->edited)
            left_out += add_patch(list, &patch, view->diff, &most_rows);
    }
    value_add_bool(to, "has_edits", value_is_true(list));
    value_add_text(to, "edits_left_out",
                   left_out ? number_counted(value_arena(to), left_out, "more line") : NULL);
    sheets_free(&patch.sheets);
    buffer_free(&patch.spaced);
    buffer_free(&patch.printable);
}
