#include "annotate/view/report/quickfix.h"

#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/listing/excerpt.h"
#include "annotate/view/listing/scope.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/quotes.h"

#include <math.h>

enum {
    SOURCE_WIDTH = 80,
    MOST_HOT_LINES = 50,
};

static void add_place(struct value *places, struct span path, const char *found_as, int64_t line,
                      const char *text)
{
    struct value *place = value_add_object(places, NULL);
    value_add_span(place, "path", path);
    value_add_text(place, "found_as", found_as);
    value_add_int(place, "line", line);
    value_add_text(place, "text", text);
}

/* "28.0% of Ir (264M), in std::map::operator[]: count[w]++;" */
static void add_row(struct value *places, const struct selection *selection, struct quotes *quotes,
                    const struct ranked *row, const char *mark, const char *remark)
{
    const struct tally *tally = selection->tally;
    struct arena *arena = value_arena(places);
    const struct tally_file *file = &tally->files.at[row->file];
    const char *share = phrases_of_shares(arena, selection, row->self, (struct look){0}).at[0];
    const char *source =
        wording_clipped(arena, quotes_line(quotes, row->file, row->line), SOURCE_WIDTH);
    add_place(places, span_of(file->path), file->source->found_as, row->line,
              arena_printf(arena, "%s%s%s%s%s", mark, share, remark, *source ? ": " : "", source));
}

static void add_own_line(struct value *places, const struct selection *selection,
                         struct quotes *quotes, const struct ranked *row)
{
    const struct tally *tally = selection->tally;
    struct arena *arena = value_arena(places);
    const char *callee = own_lines_spent_in(arena, tally, selection->rank, row->id);
    bool is_estimate = *callee && tally_part_of(tally, selection->rank->column)->own_is_estimated;
    add_row(places, selection, quotes, row, is_estimate ? "~" : "",
            *callee ? arena_printf(arena, ", in %s", callee) : "");
}

bool quickfix_add_hot_lines(struct value *places, const struct selection *selection,
                            const struct listing_options *options, struct diag *diag)
{
    const struct tally *tally = selection->tally;
    AUTO(scope) scope = {0};
    if (!scope_make(&scope, tally, &options->file_globs, &options->function_globs, diag))
        return false;
    AUTO_FREE bool *selected = memory_zeroed(tally->lines.count, sizeof *selected);
    for (uint32_t id = 0; id < tally->sites.count; id++)
        selected[tally->sites.at[id].line] |= scope.sites[id];
    bool any_own = false;
    for (uint32_t line = 1; line < tally->lines.count; line++)
        any_own |= selected[line] && tally->lines.at[line].is_own;
    AUTO(costs) costs = {.width = tally->columns.count};
    costs_extend(&costs, tally->lines.count);
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        const int64_t *part = costs_read(&scope.line_costs, line);
        bool is_whole =
            !memcmp(part, costs_read(&tally->line_self, line), costs.width * sizeof *part);
        if (selected[line] && (tally->lines.at[line].is_own || !any_own))
            tally_add_counts(costs_write(&costs, line),
                             is_whole ? own_lines_costs(tally, line) : part, costs.width);
    }
    AUTO_FREE struct ranking rows = ranking_of_lines(tally, selection->rank, &costs);
    AUTO(quotes) quotes = {.tally = tally};
    uint32_t count = 0, most = options->most_rows ? MOST_HOT_LINES : options->limit;
    ARRAY_EACH (row, rows) {
        bool is_cold = fabs(measure_share(selection->rank, tally, row->self)) < EXCERPT_COLD;
        if (!measure_count(selection->rank, row->self) || (most && count == most) ||
            (options->most_rows && count && is_cold))
            break;
        add_own_line(places, selection, &quotes, row);
        count++;
    }
    return true;
}

void quickfix_add_ranking(struct value *places, const struct selection *selection,
                          struct ranking rows, enum rank_order order, uint32_t limit, bool leads)
{
    const struct tally *tally = selection->tally;
    struct arena *arena = value_arena(places);
    AUTO(quotes) quotes = {.tally = tally};
    AUTO_FREE struct ranking own =
        leads ? own_lines_ranking(tally, selection->rank) : (struct ranking){0};
    uint32_t led = 0, room = limit ? limit : UINT32_MAX;
    while (led < MIN(MIN(room, LEAD_LINES), own.count) && own.at[led].id != UNKNOWN &&
           measure_share(selection->rank, tally, own.at[led].self) >= EXCERPT_COLD)
        add_own_line(places, selection, &quotes, &own.at[led++]);
    room -= led;
    ARRAY_EACH (each, rows) {
        struct ranked row = *each;
        bool is_new = row.file != UNKNOWN && row.line;
        for (uint32_t i = 0; i < led; i++)
            is_new &= own.at[i].id != row.id;
        if (!is_new || !room)
            continue;
        room--;
        bool inclusive = order == ORDER_INCLUSIVE &&
                         ranking_has_part(row.inclusive_known, tally, selection->rank);
        row.self = inclusive ? row.inclusive : row.self;
        const char *mark = phrase_estimate(arena, " ", inclusive ? row.estimated_by : NULL, tally,
                                           selection->rank);
        add_row(places, selection, &quotes, &row, arena_copy(arena, span_trim(span_of(mark))),
                arena_printf(arena, "%s, %s", inclusive ? " inclusive" : "",
                             wording_function_briefly(arena, tally, row.function)));
    }
}

void quickfix_add_findings(struct value *places, const struct tally *tally,
                           const struct value *findings)
{
    VALUE_EACH (finding, findings) {
        const struct value *path = value_get(finding, "file"), *line = value_get(finding, "line");
        if (!value_is_true(path) || !value_is_true(line))
            continue;
        const char *found_as = "";
        ARRAY_EACH (file, tally->files)
            if (span_is(path->text, file->path))
                found_as = file->source->found_as;
        add_place(places, path->text, found_as, line->number.units,
                  arena_copy(value_arena(places), value_get(finding, "text")->text));
    }
}
