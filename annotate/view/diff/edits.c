/* The edited lines, old and new, as the rows of a patch with their costs. */
#include "annotate/view/diff/edits.h"

#include "annotate/view/annotated/weights.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/diff/lead.h"
#include "annotate/view/diff/ranking.h"
#include "annotate/view/words/numbers.h"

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
    uint32_t most_edits;
    struct grid *grid;
};

/* These rows go unescaped into a fenced block, which no row can close, as each starts with a
 * figure or a sign. */
static const char *fit_for_fence(struct patch *patch, struct span text)
{
    struct arena *arena = patch->wording.arena;
    return wording_clipped(arena, span_of(wording_printable(arena, text)), patch->source_width);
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

/* A row under a line, and indented like its `source`. */
static void add_aside(struct patch *patch, const struct change *change, const char *source,
                      const char *text)
{
    value_add_text(grid_row(patch->grid), "mark", " ");
    grid_cell(patch->grid, NULL);
    add_costs(patch, change ? change : &(struct change){0}, change, change, change);
    grid_cell(patch->grid,
              arena_printf(patch->wording.arena, "%*s%s", (int)strspn(source, " "), "", text));
}

static void add_line(struct patch *patch, const struct sheet_row *row, enum side side)
{
    const struct annotated_line *line = &row->line[side];
    struct arena *arena = patch->wording.arena;
    bool same = row->status == CODE_SAME, last = side == SIDE_NEW || !row->line[SIDE_NEW].number;
    const char *text = fit_for_fence(patch, line->text);
    value_add_text(grid_row(patch->grid), "mark", same ? " " : side == SIDE_OLD ? "-" : "+");
    grid_cell(patch->grid, arena_printf(arena, "%u", line->number));
    add_costs(patch, &row->change, same || side == SIDE_OLD, side == SIDE_NEW, last);
    grid_cell(patch->grid, text);
    if (!same && last && diff_is_real(&row->calls))
        add_aside(patch, &row->calls, text, "-> in what it calls");
    ARRAY_EACH (annotation, line->annotations)
        add_aside(patch, NULL, text,
                  fit_for_fence(patch, span_of(annotation_as_row(arena, annotation))));
}

static bool has_new_verdict(const struct sheet_row *row)
{
    struct annotation_range old = row->line[SIDE_OLD].annotations,
                            new = row->line[SIDE_NEW].annotations;
    return old.count && new.count &&old.at->kind != new.at->kind;
}

/* Beside the edits, the untouched lines where their effect shows, in cost or in the compiler's
 * verdict. */
static bool is_telling(const struct patch *patch, const struct sheet_row *row)
{
    if (row->status != CODE_SAME)
        return span_trim(row->line[SIDE_OLD].text).size || span_trim(row->line[SIDE_NEW].text).size;
    return has_new_verdict(row) ||
           (diff_is_real(&row->change) &&
            fabs((double)diff_delta(&row->change)) * 100 >= patch->sheet->weight);
}

static uint64_t size_of(const struct sheet_row *row)
{
    uint64_t in_calls = row->status == CODE_SAME ? 0 : decimal_magnitude(diff_delta(&row->calls));
    return MAX(decimal_magnitude(diff_delta(&row->change)), in_calls);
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

/* Takes from `room` what it shows beside the edits, the largest changes first. Returns how many it
 * left out. */
static uint32_t add_patch(struct value *list, struct patch *patch, const struct run_diff *diff,
                          uint32_t *room)
{
    AUTO_FREE struct sheet_rows rows = sheet_rows(diff, &patch->sheets, patch->sheet);
    AUTO_FREE struct weights chosen = {0};
    uint32_t edits = 0, unlisted = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const struct sheet_row *row = &rows.at[i];
        if (row->rank < patch->most_edits) {
            ARRAY_PUSH(chosen, (struct weighed){INFINITY, i});
            edits++;
        } else if (row->rank != NO_ID) {
            unlisted++;
        } else if (is_telling(patch, row)) {
            ARRAY_PUSH(chosen, (struct weighed){(double)size_of(row), i});
        }
    }
    uint32_t wanted = chosen.count + unlisted, others = MIN(chosen.count - edits, *room);
    weights_keep(&chosen, edits + others);
    *room -= others;
    if (chosen.count) {
        start_grid(patch, list);
        ARRAY_EACH (candidate, chosen) {
            const struct sheet_row *row = &rows.at[candidate->id];
            if (row->line[SIDE_OLD].number && row->status != CODE_SAME)
                add_line(patch, row, SIDE_OLD);
            if (row->line[SIDE_NEW].number)
                add_line(patch, row, SIDE_NEW);
        }
        grid_finish(patch->grid);
    }
    return wanted - chosen.count;
}

void diff_edits(struct value *to, const struct diff_view *view, uint32_t most_edits,
                uint32_t most_others)
{
    struct patch patch = {.sheets = ranking_gather(view, SHEETS_EDITED),
                          .wording = diff_wording(view, value_arena(to)),
                          .most_edits = most_edits};
    lead_add_edits(to, view, &patch.sheets, LEAD_LINES, 0);
    struct value *list = value_add_list(to, "edits");
    if (view->look.width)
        patch.source_width =
            MAX(view->look.width, FIGURES_WIDTH + LEAST_SOURCE_WIDTH) - FIGURES_WIDTH;
    uint32_t left_out = 0;
    ARRAY_EACH (sheet, patch.sheets) {
        patch.sheet = sheet;
        left_out += add_patch(list, &patch, view->diff, &most_others);
    }
    value_add_bool(to, "has_edits", value_is_true(list));
    value_add_text(to, "edits_left_out",
                   left_out ? number_counted(value_arena(to), left_out, "more line") : NULL);
    sheet_release(&patch.sheets);
}
