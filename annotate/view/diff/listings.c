/* Old and new source side by side, with the stretches where nothing happened folded. */
#include "annotate/view/diff/listings.h"

#include "annotate/view/diff/sheet.h"

#include "annotate/source/highlight/tokens.h"
#include "annotate/source/linemap/likeness.h"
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
    struct token_list tokens;

    struct sheets sheets;
    const struct sheet *sheet;
    struct sheet_rows rows;
    struct highlighter *states[SIDES]; /* At the start of each line, as rows are not in order. */
};

static struct highlighter *highlighter_states(struct lister *lister, enum side side)
{
    const struct text_lines *text = &lister->sheet->file->text[side];
    struct highlighter *states = memory_zeroed(text->lines.count, sizeof *states);
    struct highlighter state = highlight_start(comparison_path(lister->sheet->file));
    for (uint32_t i = 0; i < text->lines.count; i++) {
        states[i] = state;
        highlight_line(&state, text->lines.at[i], &lister->tokens);
    }
    return states;
}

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

static bool splits_word(struct span line, const char *at)
{
    return at > line.at && at < span_end(line) && is_word_character(at[-1]) &&
           is_word_character(*at);
}

static void add_tokens(struct value *list, const struct lister *lister, struct span line,
                       struct span edit)
{
    const char *from = edit.at, *to = span_end(edit);
    while (splits_word(line, from))
        from--;
    while (splits_word(line, to))
        to++;
    ARRAY_EACH (token, lister->tokens) {
        const char *start = token->text.at, *end = span_end(token->text);
        const char *cuts[] = {start, MIN(MAX(from, start), end), MIN(MAX(to, start), end), end};
        for (int part = 0; part < 3; part++) {
            if (cuts[part] == cuts[part + 1])
                continue;
            struct value *piece = value_add_object(list, NULL);
            value_add_span(piece, "text", span_between(cuts[part], cuts[part + 1]));
            value_add_text(piece, "kind",
                           token->kind == TOKEN_PLAIN ? NULL : token_kind_name(token->kind));
            value_add_bool(piece, "edited", part == 1);
        }
    }
}

static void add_half(struct value *to, struct lister *lister, const struct sheet_row *row,
                     enum side side)
{
    const struct compared_file *file = lister->sheet->file;
    enum side shown = sheet_text_side(lister->sheet, side);
    int64_t cost = row->change.cost[side];
    struct span text, other;
    bool exists = comparison_text(file, shown, row->line[side], &text);
    comparison_text(file, !side, row->line[!side], &other);
    value_add_printf(to, "number", "%.0u", row->line[side]);
    value_add_text(to, "cost", cost ? diff_cost_words(&lister->wording, cost) : "");
    value_add_int(to, "heat", number_heat((double)cost / lister->total));
    value_add_bool(to, "cut", text.size > LONGEST_LINE);
    struct value *tokens = value_add_list(to, "tokens");
    if (!exists)
        return;
    text = span_head(text, LONGEST_LINE);
    struct highlighter state = lister->states[shown][row->line[side] - file->text[shown].first];
    highlight_line(&state, text, &lister->tokens);
    add_tokens(tokens, lister, text,
               row->status == CODE_CHANGED ? edited_part(text, other) : span_head(text, 0));
}

static void add_delta(struct value *to, const struct lister *lister, const struct change *change)
{
    diff_add_verdict(to, change->verdict);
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
    enum side side = sheet_text_side(lister->sheet, row->line[SIDE_NEW] ? SIDE_NEW : SIDE_OLD);
    struct span text;
    comparison_text(lister->sheet->file, side, row->line[side], &text);
    value_add_span(to, "indent", span_between(text.at, span_trim_left(text).at));
}

static void add_row(struct value *list, struct lister *lister, const struct sheet_row *row)
{
    static const char *const marks[] = {"", "~", "+", "-"};
    struct value *to = value_add_object(list, NULL);
    const char *anchor = diff_anchor(lister->wording.arena, lister->sheet->id, row->line);
    strings_id(lister->view->anchors, span_of(anchor));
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

struct bid {
    double interest;
    uint32_t row;
};

static int highest_first(const void *a, const void *b)
{
    const struct bid *left = a, *right = b;
    int order = ORDER(right->interest, left->interest);
    return order ? order : ORDER(left->row, right->row);
}

/* By row: whether it is shown without being asked for. The caller frees the result. */
static bool *choose_open_rows(struct lister *lister)
{
    uint32_t count = lister->rows.count, room = lister->open_room * 3 / 4;
    ARRAY(struct bid) bids = {0};
    for (uint32_t row = 0; row < count; row++)
        if (interest_of(lister, &lister->rows.at[row]) > 0)
            ARRAY_PUSH(bids, (struct bid){interest_of(lister, &lister->rows.at[row]), row});
    ARRAY_SORT(bids, highest_first);
    bool *open = memory_zeroed(count, sizeof *open);
    uint32_t opened = 0;
    for (uint32_t i = 0; i < bids.count && opened < room; i++) {
        uint32_t first = bids.at[i].row - MIN(bids.at[i].row, (uint32_t)CONTEXT_ROWS);
        for (uint32_t row = first; row < count && row <= bids.at[i].row + CONTEXT_ROWS; row++) {
            opened += !open[row];
            open[row] = true;
        }
    }
    free(bids.at);
    lister->open_room -= MIN(opened, lister->open_room);
    for (uint32_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && !open[end];)
            end++;
        if (end - first < SHORTEST_FOLD)
            memset(open + first, true, end - first);
    }
    return open;
}

static void add_stretch(struct value *list, struct lister *lister, uint32_t first, uint32_t end,
                        bool open)
{
    struct value *stretch = value_add_object(list, NULL);
    struct change sum = {0};
    bool edited = false;
    for (uint32_t row = first; row < end; row++) {
        diff_add_change(&sum, &lister->rows.at[row].change);
        edited |= lister->rows.at[row].status != CODE_SAME;
    }
    metric_judge(lister->wording.metric, &sum);
    bool has_rows = open || end - first <= lister->folded_room;
    lister->folded_room -= has_rows && !open ? end - first : 0;
    value_add_bool(stretch, "folded", !open);
    value_add_bool(stretch, "has_rows", has_rows);
    value_add_text(stretch, "count",
                   number_counted(lister->wording.arena, end - first,
                                  edited ? "more line" : "unchanged line"));
    add_delta(stretch, lister, &sum);
    struct value *rows = value_add_list(stretch, "rows");
    for (uint32_t row = first; has_rows && row < end; row++)
        add_row(rows, lister, &lister->rows.at[row]);
}

static void add_listing(struct value *to, struct lister *lister)
{
    lister->rows = sheet_rows(lister->view->diff, &lister->sheets, lister->sheet);
    struct change sum = {0};
    ARRAY_EACH (row, lister->rows)
        diff_add_change(&sum, &row->change);
    metric_judge(lister->wording.metric, &sum);
    value_add_text(to, "title", sheet_title(lister->wording.arena, lister->sheet));
    value_add_text(to, "old_cost", diff_cost_words(&lister->wording, sum.cost[SIDE_OLD]));
    value_add_text(to, "new_cost", diff_cost_words(&lister->wording, sum.cost[SIDE_NEW]));
    add_delta(to, lister, &sum);

    for (enum side side = 0; side < SIDES; side++)
        lister->states[side] = highlighter_states(lister, side);
    bool *open = choose_open_rows(lister);
    struct value *stretches = value_add_list(to, "stretches");
    for (uint32_t first = 0, end = 0; first < lister->rows.count; first = end) {
        while (end < lister->rows.count && open[end] == open[first])
            end++;
        add_stretch(stretches, lister, first, end, open[first]);
    }
    free(open);
    free(lister->states[SIDE_OLD]);
    free(lister->states[SIDE_NEW]);
    free(lister->rows.at);
}

void diff_listings(struct value *to, const struct diff_view *view)
{
    struct lister lister = {.view = view,
                            .wording = diff_wording(view, value_arena(to)),
                            .open_room = MOST_OPEN_ROWS,
                            .folded_room = MOST_FOLDED_ROWS};
    const struct change *total = &lister.wording.metric->total;
    lister.total = fmax(fmax((double)total->cost[SIDE_OLD], (double)total->cost[SIDE_NEW]), 1);
    struct value *list = value_add_list(to, "listings");
    if (diff_shows_lines(view))
        lister.sheets = sheets_of(view->diff);
    uint32_t left_out = 0;
    ARRAY_EACH (sheet, lister.sheets) {
        lister.sheet = sheet;
        if (lister.open_room > 2 * CONTEXT_ROWS)
            add_listing(value_add_object(list, NULL), &lister);
        else
            left_out++;
    }
    value_add_bool(to, "has_listings", value_is_true(list));
    value_add_text(to, "listings_left_out",
                   left_out ? number_counted(value_arena(to), left_out, "more file") : NULL);
    sheets_free(&lister.sheets);
    free(lister.tokens.at);
}
