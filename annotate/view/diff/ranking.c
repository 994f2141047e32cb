/* Edited lines that adjoin are a hunk. The few best lines of each hunk come before the rest of
 * any, so that one large rewrite does not hide the other edits. */
#include "annotate/view/diff/ranking.h"

enum {
    BEST_OF_HUNK = 4,
};

/* Where no change in cost speaks for a line, its kind does. */
enum tier {
    TIER_COMMENT,
    TIER_CODE,
    TIER_DEFINITION, /* Its effect shows on other lines. */
    TIER_COSTLY,
};

struct merit {
    enum tier tier;
    double size;
};

struct entry {
    struct sheet_edit *edit;
    struct merit own, hunk_merit;
    uint32_t hunk;
    uint32_t turn;  /* In its hunk, among the lines of its status: old and new lines alternate. */
    uint32_t place; /* In its hunk, by merit. */
};

ARRAY_TYPE(entries, struct entry);

static struct span text_of(const struct sheet_row *row)
{
    return span_trim(row->line[row->line[SIDE_NEW].number ? SIDE_NEW : SIDE_OLD].text);
}

static bool looks_like_comment(struct span text)
{
    static const char *const starts[] = {"//", "/*", "*/", "* ", "** "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(text, starts[i]))
            return true;
    return false;
}

static struct merit merit_of(const struct metric *metric, const struct sheet *sheet,
                             const struct sheet_row *row)
{
    struct merit merit = {TIER_CODE, 0};
    const struct change *changes[] = {&row->change, &row->calls};
    if (looks_like_comment(text_of(row)))
        merit.tier = TIER_COMMENT;
    else if (!sheet->lines.count || span_starts(text_of(row), "#define"))
        merit.tier = TIER_DEFINITION;
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        merit.size = MAX(merit.size, diff_size(changes[i]));
        if (diff_is_real(changes[i]) && verdicts_matters(metric, changes[i]))
            merit.tier = TIER_COSTLY;
    }
    return merit;
}

static int by_merit(struct merit left, struct merit right)
{
    return left.tier != right.tier ? ORDER(right.tier, left.tier) : ORDER(right.size, left.size);
}

static int within_hunks(const void *a, const void *b)
{
    const struct entry *left = a, *right = b;
    int order = ORDER(left->hunk, right->hunk);
    order = order ? order : by_merit(left->own, right->own);
    order = order ? order : ORDER(left->turn, right->turn);
    return order ? order : ORDER(left->edit->index, right->edit->index);
}

static bool comes_early(const struct entry *entry)
{
    return entry->place < BEST_OF_HUNK || entry->own.tier == TIER_COSTLY;
}

static int best_first(const void *a, const void *b)
{
    const struct entry *left = a, *right = b;
    int order = ORDER(comes_early(right), comes_early(left));
    order = order ? order : ORDER(left->place >= BEST_OF_HUNK, right->place >= BEST_OF_HUNK);
    order = order ? order : by_merit(left->hunk_merit, right->hunk_merit);
    order = order ? order : ORDER(left->hunk, right->hunk);
    return order ? order : ORDER(left->place, right->place);
}

/* Of a block that only moved, the first line stands for those whose cost stayed. */
static bool is_edit(const struct sheet_row *row, bool follows_moved)
{
    if (!text_of(row).size)
        return false;
    return row->status != CODE_SAME ||
           (row->moved &&
            (!follows_moved || diff_is_real(&row->change) || diff_is_real(&row->calls)));
}

static void find_edits(const struct run_diff *diff, const struct sheets *sheets,
                       struct sheet *sheet, uint32_t *hunks)
{
    AUTO_FREE struct sheet_rows rows = sheet_rows(diff, sheets, sheet);
    bool in_hunk = false, follows_moved = false;
    for (uint32_t index = 0; index < rows.count; index++) {
        const struct sheet_row *row = &rows.at[index];
        if (is_edit(row, follows_moved)) {
            *hunks += !in_hunk;
            ARRAY_PUSH(sheet->edits, (struct sheet_edit){*row, index, *hunks - 1});
        }
        if (text_of(row).size) {
            in_hunk = is_edit(row, follows_moved);
            follows_moved = row->moved;
        }
    }
}

static void add_entries(struct entries *entries, const struct metric *metric, struct sheet *sheet)
{
    uint32_t turns[CODE_REMOVED + 1] = {0};
    ARRAY_EACH (edit, sheet->edits) {
        if (edit > sheet->edits.at && edit[-1].hunk != edit->hunk)
            memset(turns, 0, sizeof turns);
        ARRAY_PUSH(*entries, (struct entry){.edit = edit,
                                            .own = merit_of(metric, sheet, &edit->row),
                                            .hunk = edit->hunk,
                                            .turn = turns[edit->row.status]++});
    }
}

static void rank_entries(struct entries *entries, uint32_t hunks)
{
    ARRAY_SORT(*entries, within_hunks);
    ARRAY_EACH (entry, *entries) {
        bool goes_on = entry > entries->at && entry[-1].hunk == entry->hunk;
        entry->place = goes_on ? entry[-1].place + 1 : 0;
        entry->hunk_merit = goes_on ? entry[-1].hunk_merit : entry->own;
    }
    ARRAY_SORT(*entries, best_first);
    AUTO_FREE uint32_t *best = memory_zeroed(hunks, sizeof *best);
    ARRAY_EACH (entry, *entries) {
        entry->edit->row.rank = (uint32_t)(entry - entries->at);
        if (!entry->place)
            best[entry->hunk] = entry->edit->row.rank;
        entry->edit->hunk = best[entry->hunk];
    }
}

static int edited_first(const void *a, const void *b)
{
    const struct sheet *left = a, *right = b;
    int order = ORDER(left->rank, right->rank);
    order = order ? order : ORDER(right->weight, left->weight);
    return order ? order : ORDER(left->id, right->id);
}

/* A file that one run lacks may only have had no cost there. */
static bool is_surely_edited(const struct sheet *sheet)
{
    const struct compared_file *file = sheet->file;
    return sheet->edited &&
           ((file->source[SIDE_OLD] && file->source[SIDE_NEW]) || file->came_or_went);
}

struct sheets ranking_gather(const struct diff_view *view, enum sheet_scope scope)
{
    if (!diff_shows_lines(view))
        return (struct sheets){0};
    struct sheets sheets = sheet_gather(view->diff, scope);
    AUTO_FREE struct entries entries = {0};
    uint32_t hunks = 0;
    ARRAY_EACH (sheet, sheets) {
        if (is_surely_edited(sheet))
            find_edits(view->diff, &sheets, sheet, &hunks);
        add_entries(&entries, view->diff->comparison->metric, sheet);
    }
    rank_entries(&entries, hunks);
    sheets.edit_count = entries.count;
    ARRAY_EACH (sheet, sheets) {
        sheet->rank = NO_ID;
        ARRAY_EACH (edit, sheet->edits)
            sheet->rank = MIN(sheet->rank, edit->row.rank);
    }
    ARRAY_SORT(sheets, edited_first);
    return sheets;
}
