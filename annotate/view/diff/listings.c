/* Old and new source side by side, with the stretches where nothing happened folded. */
#include "annotate/view/diff/listings.h"

#include "annotate/view/annotated/colouring.h"
#include "annotate/view/annotated/folds.h"
#include "annotate/view/diff/sheet.h"
#include "annotate/view/words/numbers.h"

#include <math.h>

enum {
    CONTEXT_ROWS = 3,
    SHORTEST_FOLD = 4,
    /* These keep the page small enough to open and to mail. */
    MOST_OPEN_ROWS = 4000,
    MOST_FOLDED_ROWS = 2000,
    LONGEST_LINE = 1000,
};

/* A line is shown for its cost, or for the change in that, from this share of the total. */
static const double NOTABLE_COST = 0.005, NOTABLE_CHANGE = 0.0005;

struct lister {
    const struct diff_view *view;
    struct wording wording;
    double total; /* The larger of the two. */
    uint32_t open_room, folded_room;
    uint32_t room;          /* What the caller allows: open rows, and one for each stretch. */
    struct strings anchors; /* Of the rows that have been added. */

    struct sheets sheets;
    const struct sheet *sheet;
    struct sheet_rows rows;
    struct colouring colourings[SIDES];
};

/* The part of `text` that `other` does not share at its start or end. */
static struct span edited_part(struct span text, struct span other)
{
    text = span_trim(text);
    other = span_trim(other);
    while (text.size && other.size && *text.at == *other.at) {
        text = span_from(text, 1);
        other = span_from(other, 1);
    }
    while (text.size && other.size && span_end(text)[-1] == span_end(other)[-1]) {
        text.size--;
        other.size--;
    }
    return text;
}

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
                  row->status == CODE_CHANGED ? edited_part(line.text, row->line[!side].text)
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

/* The caller frees `at`. */
static struct folds fold_rows(struct lister *lister)
{
    AUTO_FREE struct weights wanted = {0};
    for (uint32_t row = 0; row < lister->rows.count; row++)
        if (interest_of(lister, &lister->rows.at[row]) > 0)
            ARRAY_PUSH(wanted, (struct weighed){interest_of(lister, &lister->rows.at[row]), row});
    weights_sort(&wanted);
    struct folds folds =
        folds_of(lister->rows.count, wanted,
                 (struct fold_rule){CONTEXT_ROWS, SHORTEST_FOLD, lister->open_room * 3 / 4});
    lister->open_room -= MIN(folds.opened, lister->open_room);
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
    bool open = stretch.open && count <= lister->room;
    bool has_rows = open || count <= lister->folded_room;
    *(open ? &lister->room : &lister->folded_room) -= has_rows ? count : 0;
    value_add_bool(to, "folded", !open);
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
    lister->room -= MIN(lister->room, folds.count);
    /* For the tokens and lines that have none of their own. */
    value_add_bool(to, "edited", false);
    value_add_null(to, "annotations");
    colouring_free(&lister->colourings[SIDE_OLD]);
    colouring_free(&lister->colourings[SIDE_NEW]);
    free(lister->rows.at);
}

void diff_page(struct value *to, struct diff_view view, uint32_t most_rows)
{
    struct lister lister = {.view = &view,
                            .wording = diff_wording(&view, value_arena(to)),
                            .open_room = MOST_OPEN_ROWS,
                            .folded_room = most_rows == DIFF_WHOLE_PAGE ? MOST_FOLDED_ROWS : 0,
                            .room = most_rows};
    const struct change *total = &lister.wording.metric->total;
    lister.total = fmax(fmax((double)total->cost[SIDE_OLD], (double)total->cost[SIDE_NEW]), 1);
    struct value *list = value_add_list(to, "listings");
    if (diff_shows_lines(&view) && most_rows)
        lister.sheets = sheet_gather(view.diff);
    uint32_t left_out = 0;
    ARRAY_EACH (sheet, lister.sheets) {
        lister.sheet = sheet;
        if (lister.open_room > 2 * CONTEXT_ROWS && lister.room)
            add_listing(value_add_object(list, NULL), &lister);
        else
            left_out++;
    }
    value_add_bool(to, "has_listings", value_is_true(list));
    const char *rest =
        lister.room ? number_counted(value_arena(to), left_out, "more file") : "the other files";
    value_add_text(to, "listings_left_out", left_out ? rest : NULL);
    view.anchors = &lister.anchors;
    diff_tables(to, &view);
    strings_free(&lister.anchors);
    sheet_release(&lister.sheets);
}
