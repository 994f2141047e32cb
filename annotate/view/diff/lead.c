#include "annotate/view/diff/lead.h"

#include "annotate/view/annotated/colouring.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/utf8.h"

enum {
    FIGURES_WIDTH = 26,
    LEAST_TEXT_WIDTH = 60,
};

struct chosen_edit {
    const struct sheet *sheet;
    const struct sheet_edit *edit;
};

ARRAY_TYPE(chosen_edits, struct chosen_edit);

struct lead {
    const struct diff_view *view;
    struct wording wording;
    bool has_calls;
    uint32_t listed;
    size_t text_width; /* For the place and the source together; 0 is any. */
    struct grid *grid;
};

static int by_rank(const void *a, const void *b)
{
    const struct chosen_edit *left = a, *right = b;
    return ORDER(left->edit->row.rank, right->edit->row.rank);
}

static int by_hunk(const void *a, const void *b)
{
    const struct chosen_edit *left = a, *right = b;
    int order = ORDER(left->edit->hunk, right->edit->hunk);
    return order ? order : ORDER(left->edit->index, right->edit->index);
}

/* The caller frees `at`. */
static struct chosen_edits choose(const struct sheets *sheets, uint32_t most_lines)
{
    struct chosen_edits chosen = {0};
    ARRAY_EACH (sheet, *sheets)
        ARRAY_EACH (edit, sheet->edits)
            if (edit->row.rank < most_lines)
                ARRAY_PUSH(chosen, (struct chosen_edit){sheet, edit});
    ARRAY_SORT(chosen, by_rank);
    uint32_t count = 0, lines = 0;
    ARRAY_EACH (one, chosen) {
        lines += one->edit->row.status == CODE_CHANGED ? 2U : 1U;
        count += lines <= most_lines;
    }
    chosen.count = count;
    ARRAY_SORT(chosen, by_hunk);
    return chosen;
}

static void add_change(struct lead *lead, const struct change *change)
{
    const char *text = NULL;
    if (change)
        text = costs_any(change->cost, SIDES) ? diff_delta_words(&lead->wording, diff_delta(change))
                                              : ".";
    if (change && change->verdict == VERDICT_NOISE)
        text = arena_printf(lead->wording.arena, "(%s)", text);
    diff_add_verdict(grid_cell(lead->grid, text),
                     change ? diff_shown_verdict(change) : VERDICT_SAME);
}

/* Where a line is too long, its start gives way to what was edited. */
static struct span fitted(struct arena *arena, const struct sheet_row *row, enum side side,
                          size_t width)
{
    struct span text = span_trim(row->line[side].text), other = span_trim(row->line[!side].text);
    size_t shared = (size_t)(sheet_edited_part(text, other).at - text.at), skipped = 0;
    if (width && row->status == CODE_CHANGED && MAX(text.size, other.size) > width &&
        shared > width / 2)
        for (skipped = shared - width / 4; skipped && (text.at[skipped] & 0xc0) == 0x80;)
            skipped--;
    const char *rest = wording_printable(arena, span_from(text, skipped));
    return span_of(wording_clipped(
        arena, span_of(arena_printf(arena, "%s%s", skipped ? "..." : "", rest)), width));
}

static void add_line(struct lead *lead, const struct chosen_edit *chosen, enum side side)
{
    static const char *const marks[] = {"-", "+"}, *const sides[] = {"old", "new"};
    const struct sheet_row *row = &chosen->edit->row;
    struct arena *arena = lead->wording.arena;
    bool moved = row->status == CODE_SAME, last = side == SIDE_NEW || row->status == CODE_REMOVED;
    const char *file = wording_printable(arena, span_of(diff_file_words(chosen->sheet->file)));
    const char *place = diff_place_within(
        arena, arena_printf(arena, "%s:%u", file, row->line[side].number), lead->text_width / 3);
    size_t width = lead->text_width ? lead->text_width - utf8_width(span_of(place)) : 0;
    struct annotated_line line = {.text = fitted(arena, row, side, width)};

    struct value *to = grid_row(lead->grid);
    value_add_text(to, "mark", moved ? "↕" : marks[side]);
    value_add_text(to, "side", moved ? "moved" : sides[side]);
    value_add_text(to, "place", place);
    value_add_text(to, "anchor",
                   row->rank < lead->listed
                       ? diff_anchor(arena, lead->view, chosen->sheet->id,
                                     row->line[SIDE_OLD].number, row->line[SIDE_NEW].number)
                       : NULL);
    grid_cell(lead->grid, place);
    add_change(lead, last ? &row->change : NULL);
    if (lead->has_calls)
        add_change(lead, last ? &row->calls : NULL);
    grid_cell(lead->grid, line.text.at);

    struct colouring colouring = colouring_start(comparison_path(chosen->sheet->file), NULL);
    colouring_add(to, &colouring, &line,
                  row->status == CODE_CHANGED
                      ? sheet_edited_part(line.text, fitted(arena, row, !side, width))
                      : (struct span){0});
    colouring_free(&colouring);
}

static const char *rest_words(struct arena *arena, const struct sheets *sheets, uint32_t shown)
{
    uint32_t files = 0;
    ARRAY_EACH (sheet, *sheets) {
        bool has_more = false;
        ARRAY_EACH (edit, sheet->edits)
            has_more |= edit->row.rank >= shown;
        files += has_more;
    }
    if (!files)
        return NULL;
    return arena_printf(arena, "%s in %s",
                        number_counted(arena, sheets->edit_count - shown, "more edited line"),
                        number_counted(arena, files, "file"));
}

void lead_add_edits(struct value *to, const struct diff_view *view, const struct sheets *sheets,
                    uint32_t most_lines, uint32_t listed)
{
    AUTO_FREE struct chosen_edits chosen = choose(sheets, most_lines);
    if (!chosen.count) {
        value_add_null(to, "top_edits");
        return;
    }
    to = value_add_object(to, "top_edits");
    struct lead lead = {.view = view,
                        .wording = diff_wording(view, value_arena(to)),
                        .has_calls = sheets->has_calls,
                        .listed = listed,
                        .grid = grid_new(to)};
    if (view->look.width)
        lead.text_width = MAX(view->look.width, FIGURES_WIDTH + LEAST_TEXT_WIDTH) - FIGURES_WIDTH;
    grid_column(lead.grid, "", "edit", ALIGN_LEFT);
    grid_column(lead.grid, "", "own cost", ALIGN_RIGHT);
    if (lead.has_calls)
        grid_column(lead.grid, "", "in calls", ALIGN_RIGHT);
    grid_column(lead.grid, "", "source", ALIGN_LEFT);
    ARRAY_EACH (one, chosen) {
        enum code_status status = one->edit->row.status;
        if (status == CODE_CHANGED || status == CODE_REMOVED)
            add_line(&lead, one, SIDE_OLD);
        if (status != CODE_REMOVED)
            add_line(&lead, one, SIDE_NEW);
    }
    grid_finish(lead.grid);
    value_add_bool(to, "has_calls", lead.has_calls);
    value_add_text(to, "more", rest_words(lead.wording.arena, sheets, chosen.count));
    /* For the tokens that have none of their own. */
    value_add_bool(to, "edited", false);
}
