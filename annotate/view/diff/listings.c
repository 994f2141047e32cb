/* Old and new source side by side, with the stretches where nothing happened folded. */
#include "annotate/view/diff/listings.h"

#include "annotate/view/annotated/colouring.h"
#include "annotate/view/annotated/folds.h"
#include "annotate/view/diff/lead.h"
#include "annotate/view/diff/links.h"
#include "annotate/view/diff/ranking.h"
#include "annotate/view/words/numbers.h"

#include <math.h>

enum {
    CONTEXT_ROWS = 3,
    SHORTEST_FOLD = 4,
    ROWS_OF_A_LINK = 4, /* The line, one on each side, and a fold. */
    /* These keep the page small enough to open and to mail. */
    MOST_EDITS = 10000,
    MOST_OPEN_ROWS = 4000,
    MOST_FOLDED_ROWS = 2000,
    LONGEST_LINE = 1000,
};

/* A line is shown for its cost, or for the change in that, from this share of the total. */
static const double NOTABLE_COST = 0.005, NOTABLE_CHANGE = 0.0005;

struct lister {
    const struct diff_view *view;
    struct wording wording;
    double total;          /* The larger of the two. */
    uint32_t edits;        /* Those of a lower rank are open, whatever else there is room for. */
    uint32_t edit_context; /* Rows on each side of one. */
    uint32_t open_room, folded_room; /* For the other rows. A stretch takes an open one. */
    struct link_rows linked;         /* From the tables. They are open, like the edits. */
    struct strings anchors;          /* Of the rows that have been added. */

    struct sheets sheets;
    const struct sheet *sheet;
    struct sheet_rows rows;
    struct colouring colourings[SIDES];
};

static void add_half(struct value *to, struct lister *lister, const struct sheet_row *row,
                     enum side side)
{
    struct annotated_line line = row->line[side];
    int64_t cost = row->change.cost[side];
    value_add_printf(to, "number", "%.0u", line.number);
    value_add_text(to, "cost", cost ? diff_cost_words(&lister->wording, cost) : "");
    value_add_int(to, "heat", number_heat((double)cost / lister->total));
    value_add_bool(to, "cut", line.text.size > LONGEST_LINE);
    line.text = span_head(line.text, LONGEST_LINE);
    colouring_add(to, &lister->colourings[side], &line,
                  row->status == CODE_CHANGED ? sheet_edited_part(line.text, row->line[!side].text)
                                              : (struct span){0});
    annotation_add_list(to, line.annotations);
}

static void add_delta(struct value *to, const struct lister *lister, const struct change *change)
{
    diff_add_verdict(to, diff_shown_verdict(change));
    value_add_text(to, "delta",
                   costs_any(change->cost, SIDES)
                       ? diff_delta_words(&lister->wording, diff_delta(change))
                       : "");
}

static bool calls_are_notable(const struct lister *lister, const struct sheet_row *row)
{
    return diff_is_real(&row->calls) &&
           fabs((double)diff_delta(&row->calls)) >= NOTABLE_CHANGE * lister->total;
}

static void add_calls(struct value *to, const struct lister *lister, const struct sheet_row *row)
{
    static const char *const keys[][2] = {{"old_cost", "old_heat"}, {"new_cost", "new_heat"}};
    for (enum side side = 0; side < SIDES; side++) {
        int64_t cost = row->calls.cost[side];
        value_add_text(to, keys[side][0], cost ? diff_cost_words(&lister->wording, cost) : "");
        value_add_int(to, keys[side][1], number_heat((double)cost / lister->total));
    }
    add_delta(to, lister, &row->calls);
    struct span text = row->line[row->line[SIDE_NEW].number ? SIDE_NEW : SIDE_OLD].text;
    value_add_span(to, "indent", span_between(text.at, span_trim_left(text).at));
}

static void add_row(struct value *list, struct lister *lister, const struct sheet_row *row)
{
    static const char *const marks[] = {"", "~", "+", "-"};
    struct value *to = value_add_object(list, NULL);
    const char *anchor = diff_anchor(lister->wording.arena, lister->view, lister->sheet->id,
                                     row->line[SIDE_OLD].number, row->line[SIDE_NEW].number);
    strings_id(&lister->anchors, span_of(anchor));
    value_add_text(to, "anchor", anchor);
    value_add_text(to, "status", linemap_status_name(row->status));
    value_add_text(to, "mark", marks[row->status]);
    value_add_bool(to, "moved", row->moved && row->status == CODE_SAME);
    add_delta(to, lister, &row->change);
    add_half(value_add_object(to, "old"), lister, row, SIDE_OLD);
    add_half(value_add_object(to, "new"), lister, row, SIDE_NEW);
    if (calls_are_notable(lister, row))
        add_calls(value_add_object(to, "calls"), lister, row);
    else
        value_add_null(to, "calls");
}

/* 0 for a row that may be folded away, and more for those that matter more. */
static double interest_of(const struct lister *lister, const struct sheet_row *row)
{
    double change = fabs((double)diff_delta(&row->change)) / lister->total;
    double cost =
        (double)MAX(row->change.cost[SIDE_OLD], row->change.cost[SIDE_NEW]) / lister->total;
    bool real = diff_is_real(&row->change);
    if (real && (change >= NOTABLE_CHANGE || change * lister->total * 100 >= lister->sheet->weight))
        return 3 + change;
    if (row->status != CODE_SAME)
        return 2;
    if (row->moved || calls_are_notable(lister, row))
        return 1;
    return cost >= NOTABLE_COST ? 1 + cost : 0;
}

static void want_around(struct weights *rows, uint32_t middle, uint32_t context, uint32_t count)
{
    for (uint32_t row = middle - MIN(middle, context); row < count && row <= middle + context;
         row++)
        ARRAY_PUSH(*rows, (struct weighed){.id = row});
}

/* Whether a table links to this row of the sheet, or with NULL to any. */
static bool is_linked(const struct lister *lister, const struct sheet_row *row)
{
    ARRAY_EACH (link, lister->linked)
        if (link->file == lister->sheet->id &&
            (!row || (link->line[SIDE_OLD] == row->line[SIDE_OLD].number &&
                      link->line[SIDE_NEW] == row->line[SIDE_NEW].number)))
            return true;
    return false;
}

/* The caller frees `at`. */
static struct folds fold_rows(struct lister *lister)
{
    uint32_t count = lister->rows.count, reserved = 0;
    AUTO_FREE struct weights others = {0};
    AUTO_FREE struct weights wanted = {0};
    for (uint32_t row = 0, reached = 0; row < count; row++) {
        bool is_edit = lister->rows.at[row].rank < lister->edits;
        if (is_edit || is_linked(lister, &lister->rows.at[row])) {
            uint32_t context = is_edit ? lister->edit_context : MIN(lister->edit_context, 1U);
            want_around(&wanted, row, context, count);
            uint32_t first = MAX(row - MIN(row, context), reached);
            reached = MAX(MIN(row + context + 1, count), reached);
            reserved += reached - first;
        }
        if (!is_edit && interest_of(lister, &lister->rows.at[row]) > 0)
            ARRAY_PUSH(others, (struct weighed){interest_of(lister, &lister->rows.at[row]), row});
    }
    weights_sort(&others);
    ARRAY_EACH (other, others)
        want_around(&wanted, other->id, CONTEXT_ROWS, count);
    struct folds folds =
        folds_of(count, wanted,
                 (struct fold_rule){.shortest = lister->edit_context ? SHORTEST_FOLD : 2,
                                    .room = reserved + lister->open_room * 3 / 4});
    lister->open_room -= MIN(folds.opened - reserved + folds.count, lister->open_room);
    return folds;
}

static void add_stretch(struct value *to, struct lister *lister, struct stretch stretch)
{
    uint32_t count = stretch.end - stretch.first;
    struct change sum = {0};
    bool edited = false;
    for (uint32_t row = stretch.first; row < stretch.end; row++) {
        diff_add_change(&sum, &lister->rows.at[row].change);
        edited |= lister->rows.at[row].status != CODE_SAME;
    }
    verdicts_judge(lister->wording.metric, &sum);
    bool has_rows = stretch.open || count <= lister->folded_room;
    lister->folded_room -= has_rows && !stretch.open ? count : 0;
    value_add_bool(to, "folded", !stretch.open);
    value_add_bool(to, "has_rows", has_rows);
    value_add_text(
        to, "count",
        number_counted(lister->wording.arena, count, edited ? "more line" : "unchanged line"));
    add_delta(to, lister, &sum);
    struct value *rows = value_add_list(to, "rows");
    for (uint32_t row = stretch.first; has_rows && row < stretch.end; row++)
        add_row(rows, lister, &lister->rows.at[row]);
}

static void add_listing(struct value *to, struct lister *lister)
{
    lister->rows = sheet_rows(lister->view->diff, &lister->sheets, lister->sheet);
    struct change sum = {0};
    ARRAY_EACH (row, lister->rows)
        diff_add_change(&sum, &row->change);
    verdicts_judge(lister->wording.metric, &sum);
    value_add_text(to, "title", sheet_title(lister->wording.arena, lister->sheet));
    value_add_text(to, "old_cost", diff_cost_words(&lister->wording, sum.cost[SIDE_OLD]));
    value_add_text(to, "new_cost", diff_cost_words(&lister->wording, sum.cost[SIDE_NEW]));
    add_delta(to, lister, &sum);

    for (enum side side = 0; side < SIDES; side++)
        lister->colourings[side] =
            colouring_start(comparison_path(lister->sheet->file), sheet_text(lister->sheet, side));
    AUTO_FREE struct folds folds = fold_rows(lister);
    struct value *stretches = value_add_list(to, "stretches");
    ARRAY_EACH (stretch, folds)
        add_stretch(value_add_object(stretches, NULL), lister, *stretch);
    /* For the tokens and lines that have none of their own. */
    value_add_bool(to, "edited", false);
    value_add_null(to, "annotations");
    colouring_free(&lister->colourings[SIDE_OLD]);
    colouring_free(&lister->colourings[SIDE_NEW]);
    free(lister->rows.at);
}

uint32_t diff_page_edits(uint32_t most_rows)
{
    return most_rows == DIFF_WHOLE_PAGE ? MOST_EDITS : most_rows / 2;
}

/* Edits give up their context before any of them is left out. */
static void share_room(struct lister *lister, uint32_t most_rows)
{
    uint32_t room = diff_page_edits(most_rows);
    lister->edits = MIN(lister->sheets.edit_count, room);
    lister->edit_context = CONTEXT_ROWS;
    while (lister->edits * (2 * lister->edit_context + 1) > room)
        lister->edit_context--;
    /* Each may bring a fold too. */
    uint32_t taken = lister->edits * (2 * lister->edit_context + 2);
    lister->open_room = MIN(most_rows - MIN(taken, most_rows), (uint32_t)MOST_OPEN_ROWS);
    if (lister->sheets.count && lister->open_room)
        lister->linked = links_wanted(lister->view, lister->open_room / 2 / ROWS_OF_A_LINK);
    lister->open_room -= lister->linked.count * ROWS_OF_A_LINK;
    lister->folded_room = most_rows == DIFF_WHOLE_PAGE ? MOST_FOLDED_ROWS : 0;
}

void diff_page(struct value *to, struct diff_view view, uint32_t most_rows)
{
    struct arena *arena = value_arena(to);
    struct lister lister = {.view = &view,
                            .wording = diff_wording(&view, arena),
                            .sheets =
                                ranking_gather(&view, most_rows ? SHEETS_CHANGED : SHEETS_EDITED)};
    const struct change *total = &lister.wording.metric->total;
    lister.total = fmax(fmax((double)total->cost[SIDE_OLD], (double)total->cost[SIDE_NEW]), 1);
    share_room(&lister, most_rows);
    lead_add_edits(to, &view, &lister.sheets, LEAD_LINES, lister.edits);
    struct value *list = value_add_list(to, "listings");
    uint32_t left_out = 0;
    ARRAY_EACH (sheet, lister.sheets) {
        lister.sheet = sheet;
        if (sheet->rank < lister.edits || is_linked(&lister, NULL) ||
            lister.open_room > 2 * CONTEXT_ROWS)
            add_listing(value_add_object(list, NULL), &lister);
        else
            left_out++;
    }
    value_add_bool(to, "has_listings", value_is_true(list));
    value_add_text(to, "listings_left_out",
                   left_out && most_rows ? number_counted(arena, left_out, "more file") : NULL);
    left_out = lister.sheets.edit_count - lister.edits;
    value_add_text(to, "edits_left_out",
                   left_out ? number_counted(arena, left_out, "edited line") : NULL);
    value_add_text(to, "anchor_prefix", span_of(view.anchor_prefix).at);
    view.anchors = &lister.anchors;
    view.function_anchors = value_is_true(list) ? links_of_functions(arena, &view) : NULL;
    diff_tables(to, &view);
    strings_free(&lister.anchors);
    free(lister.linked.at);
    sheet_release(&lister.sheets);
}
