#include "annotate/view/annotated/folds.h"

struct folds folds_of(uint32_t rows, struct weights wanted, struct fold_rule rule)
{
    struct folds folds = {0};
    AUTO_FREE bool *open = memory_zeroed(rows, sizeof *open);
    for (uint32_t i = 0; i < wanted.count && folds.opened < rule.room; i++) {
        uint32_t middle = wanted.at[i].id;
        for (uint32_t row = middle - MIN(middle, rule.context);
             row < rows && row <= middle + rule.context; row++) {
            folds.opened += !open[row];
            open[row] = true;
        }
    }
    for (uint32_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && open[end] == open[first])
            end++;
        struct stretch stretch = {first, end, open[first] || end - first < rule.shortest};
        if (stretch.open && folds.count && folds.at[folds.count - 1].open)
            folds.at[folds.count - 1].end = end;
        else
            ARRAY_PUSH(folds, stretch);
    }
    return folds;
}

bool fold_show(struct fold_excerpts *excerpts, struct line_place place)
{
    if (index_intern(&excerpts->index, KEYED(excerpts->shown, sizeof place), &place) !=
        excerpts->shown.count)
        return false;
    ARRAY_PUSH(excerpts->shown, place);
    return true;
}

uint32_t fold_shown_at(const struct fold_excerpts *excerpts, struct line_place place)
{
    return index_find(&excerpts->index, KEYED(excerpts->shown, sizeof place), &place);
}

bool fold_line_matters(const struct tally *tally, uint32_t line)
{
    return costs_any(costs_read(&tally->line_inclusive, line), tally->columns.count) ||
           costs_any(costs_read(&tally->line_self, line), tally->columns.count) ||
           tally_first_call(tally, line) != tally_first_call(tally, line + 1);
}

bool fold_is_spare(const struct fold_excerpts *excerpts, struct line_place place)
{
    const struct tally *tally = excerpts->quotes->tally;
    uint32_t line = tally_find_line(tally, place.file, place.number);
    struct span text;
    return text_line(quotes_file(excerpts->quotes, place.file), place.number, &text) &&
           fold_shown_at(excerpts, place) == NO_ID && (line == NO_ID || !excerpts->wanted[line]);
}

static bool closes_function(const struct fold_excerpts *excerpts, struct line_place place)
{
    struct span text;
    text_line(quotes_file(excerpts->quotes, place.file), place.number, &text);
    return span_starts(text, "}") || span_starts(text, "end");
}

/* How many lines of context there are on one side, without blank ones at the far end. */
static uint32_t context_lines(const struct fold_excerpts *excerpts, struct line_place place,
                              bool above)
{
    uint32_t useful = 0;
    for (uint32_t step = 1;
         step <= excerpts->context && (above || !closes_function(excerpts, place)); step++) {
        place.number += above ? (uint32_t)-1 : 1;
        if (!fold_is_spare(excerpts, place) || (above && closes_function(excerpts, place)))
            break;
        if (quotes_line(excerpts->quotes, place.file, place.number).size)
            useful = step;
    }
    return useful;
}

struct fold_window fold_around(const struct fold_excerpts *excerpts, struct line_place wanted,
                               struct line_place start, struct line_place previous)
{
    enum {
        NOT_WORTH_FOLDING = 2
    };
    struct fold_window window = {wanted.number - context_lines(excerpts, wanted, true),
                                 wanted.number + context_lines(excerpts, wanted, false)};
    if (wanted.file == start.file && wanted.number >= start.number)
        window.first = MAX(window.first, start.number);
    bool joins = wanted.file == previous.file && previous.number &&
                 window.first - previous.number - 1 <= MIN(NOT_WORTH_FOLDING, excerpts->context);
    for (uint32_t number = previous.number + 1; joins && number < window.first; number++)
        joins = fold_is_spare(excerpts, (struct line_place){wanted.file, number});
    if (joins)
        window.first = previous.number + 1;
    return window;
}

void fold_excerpts_free(struct fold_excerpts *excerpts)
{
    free(excerpts->shown.at);
    index_free(&excerpts->index);
}
