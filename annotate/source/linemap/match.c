#include "annotate/source/linemap/match.h"

#include "parsers/base/index.h"

enum {
    /* A larger gap is aligned piece by piece, so that the work grows only as its length does. */
    WINDOW_LINES = 64,
    WINDOW_CELLS = WINDOW_LINES * WINDOW_LINES,

    LEAST_LIKENESS = 50,
    LEAST_LIKENESS_ALONE = 30, /* Where one line took the place of one line. */
    SCORE_SAME = 2 * LIKENESS_FULL,
    SCORE_SAME_SIGNS = 20, /* A brace or a blank line must not part an edited line from itself. */
};

struct run {
    const uint32_t *keys;
    uint32_t line[2], seen[2]; /* In the old and the new text. */
};

struct runs {
    ARRAY(struct run) all;
    struct index index;
    uint32_t length;
};

static struct run *run_with_keys(struct runs *runs, const uint32_t *keys)
{
    size_t size = runs->length * sizeof *keys;
    uint32_t hash = index_hash(keys, size);
    struct index_search search = index_search(&runs->index, hash);
    for (uint32_t id; runs->all.at && index_next(&search, &id);)
        if (memcmp(runs->all.at[id].keys, keys, size) == 0)
            return &runs->all.at[id];
    index_add(&runs->index, hash, runs->all.count);
    ARRAY_PUSH(runs->all, (struct run){.keys = keys});
    return &runs->all.at[runs->all.count - 1];
}

static void count_runs(struct runs *runs, const struct match_side *side,
                       const struct id_list *lines, int which)
{
    for (uint32_t i = 0; i + runs->length <= lines->count; i++) {
        uint32_t line = lines->at[i];
        if (lines->at[i + runs->length - 1] != line + runs->length - 1)
            continue;
        struct run *run = run_with_keys(runs, &side->key[line]);
        run->line[which] = line;
        run->seen[which]++;
    }
}

static bool run_has_word(const struct match_side *side, uint32_t first, uint32_t length)
{
    for (uint32_t line = first; line < first + length; line++)
        if (likeness_has_word(side->lines[line]))
            return true;
    return false;
}

void match_unique(struct matching *matching, const struct gap *gap, uint32_t length)
{
    struct runs runs = {.length = length};
    count_runs(&runs, &matching->before, &gap->before, 0);
    count_runs(&runs, &matching->after, &gap->after, 1);
    ARRAY_EACH (run, runs.all) {
        if (run->seen[0] != 1 || run->seen[1] != 1 ||
            !run_has_word(&matching->before, run->line[0], length))
            continue;
        for (uint32_t i = 0; i < length; i++)
            if (matching->before.partner[run->line[0] + i] == NO_ID &&
                matching->after.partner[run->line[1] + i] == NO_ID)
                match_lines(matching, run->line[0] + i, run->line[1] + i);
    }
    free(runs.all.at);
    index_free(&runs.index);
}

struct candidate {
    uint32_t line, key;
    bool has_word;
    struct line_print print;
};

/* The candidates of one side that are still to be aligned. */
struct queue {
    const struct candidate *at;
    uint32_t count;
};

struct aligner {
    struct matching *matching;
    struct id_list tokens;
    uint32_t least_likeness;
    uint32_t *best; /* By (row, column): the best score of the lines from there on. */
    size_t stride;
};

static struct candidate *candidates_of(const struct match_side *side, const struct id_list *lines,
                                       struct id_list *tokens)
{
    struct candidate *candidates = memory_zeroed(lines->count, sizeof *candidates);
    for (uint32_t i = 0; i < lines->count; i++) {
        uint32_t line = lines->at[i];
        candidates[i] =
            (struct candidate){line, side->key[line], likeness_has_word(side->lines[line]),
                               likeness_print(side->lines[line], tokens)};
    }
    return candidates;
}

static uint32_t pair_score(const struct aligner *aligner, const struct candidate *before,
                           const struct candidate *after)
{
    if (before->key == after->key)
        return before->has_word ? SCORE_SAME : SCORE_SAME_SIGNS;
    uint32_t likeness = likeness_of(before->print, after->print, &aligner->tokens);
    return likeness >= aligner->least_likeness ? likeness : 0;
}

static uint32_t *best_from(const struct aligner *aligner, uint32_t row, uint32_t column)
{
    return &aligner->best[row * aligner->stride + column];
}

static void score_window(struct aligner *aligner, struct queue before, struct queue after)
{
    aligner->stride = (size_t)after.count + 1;
    free(aligner->best);
    aligner->best = memory_zeroed((before.count + 1) * aligner->stride, sizeof *aligner->best);
    for (uint32_t row = before.count; row-- > 0;)
        for (uint32_t column = after.count; column-- > 0;) {
            uint32_t paired = pair_score(aligner, &before.at[row], &after.at[column]) +
                              *best_from(aligner, row + 1, column + 1);
            uint32_t skipped =
                MAX(*best_from(aligner, row + 1, column), *best_from(aligner, row, column + 1));
            *best_from(aligner, row, column) = MAX(paired, skipped);
        }
}

static struct queue window_of(struct queue side, struct queue other)
{
    uint32_t most = WINDOW_CELLS / MIN(other.count, (uint32_t)WINDOW_LINES);
    return (struct queue){side.at, MIN(side.count, most)};
}

/* Of a window that cuts its side short, only the first half is trusted. */
static uint32_t trusted_lines(struct queue window, struct queue side)
{
    return window.count < side.count ? window.count / 2 : window.count;
}

/* Aligns the first lines of both queues, and removes them. */
static void align_window(struct aligner *aligner, struct queue *before, struct queue *after)
{
    struct queue rows = window_of(*before, *after), columns = window_of(*after, *before);
    score_window(aligner, rows, columns);
    uint32_t row = 0, column = 0;
    while (row < trusted_lines(rows, *before) && column < trusted_lines(columns, *after)) {
        uint32_t best = *best_from(aligner, row, column);
        uint32_t score = pair_score(aligner, &rows.at[row], &columns.at[column]);
        bool may_skip_old = best == *best_from(aligner, row + 1, column);
        bool may_skip_new = best == *best_from(aligner, row, column + 1);
        if (score && best == score + *best_from(aligner, row + 1, column + 1))
            match_lines(aligner->matching, rows.at[row++].line, columns.at[column++].line);
        else if (may_skip_old && (!may_skip_new || before->count - row > after->count - column))
            row++;
        else
            column++;
    }
    *before = (struct queue){before->at + row, before->count - row};
    *after = (struct queue){after->at + column, after->count - column};
}

/* A rewritten stretch comes up as a gap of every kind, and aligning it once is enough. */
static bool is_new_gap(struct matching *matching, const struct gap *gap)
{
    uint32_t hash = index_hash(gap->before.at, gap->before.count * sizeof(uint32_t)) * 31 +
                    index_hash(gap->after.at, gap->after.count * sizeof(uint32_t));
    bool is_new = matching->last_gap[gap->before.at[0]] != hash;
    matching->last_gap[gap->before.at[0]] = hash;
    return is_new;
}

void match_in_order(struct matching *matching, const struct gap *gap)
{
    if (!is_new_gap(matching, gap))
        return;
    struct aligner aligner = {
        .matching = matching,
        .least_likeness = gap->alone ? LEAST_LIKENESS_ALONE : LEAST_LIKENESS,
    };
    struct candidate *old_lines = candidates_of(&matching->before, &gap->before, &aligner.tokens);
    struct candidate *new_lines = candidates_of(&matching->after, &gap->after, &aligner.tokens);
    struct queue before = {old_lines, gap->before.count}, after = {new_lines, gap->after.count};
    while (before.count && after.count)
        align_window(&aligner, &before, &after);
    free(old_lines);
    free(new_lines);
    free(aligner.best);
    free(aligner.tokens.at);
}
