#include "annotate/view/html/tables.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/annotated/colouring.h"
#include "annotate/view/html/card.h"
#include "annotate/view/html/figures.h"
#include "annotate/view/html/links.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/quotes.h"
#include "annotate/view/words/subject.h"

#include <math.h>

enum {
    LINE_FUNCTION_WIDTH = 32,
    SOURCE_WIDTH = 160,
    BY_EACH_OTHER_EVENT = 10,
};

static const struct kind {
    const char *id, *noun;
    uint32_t page_rows, site_rows;
} kinds[] = {
    [BY_FUNCTION] = {"functions", "function", 300, 2000},
    [BY_LINE] = {"lines", "line", 30, 100},
    [BY_FILE] = {"files", "file", 200, UINT32_MAX},
    [BY_OBJECT] = {"objects", "object", 100, 1000},
};

struct table {
    const struct plan *plan;
    const struct tally *tally;
    enum rank_by by;
    bool own; /* Its rows are the user's lines, with the library code that they cause. */
    struct figure_columns columns;
    struct ranking ranking;
    bool *chosen; /* By place in the ranking. */
    struct quotes quotes;
};

/* Lines that a reader cannot look at go with the rest, unless they are costly or all there is. */
static bool deserves_row(const struct table *table, const struct measure *measure,
                         const struct ranked *row)
{
    if (table->by != BY_LINE)
        return true;
    return row->id != UNKNOWN && measure_count(measure, row->self) &&
           (quotes_available(table->tally, row->file) || !table->plan->listed_files.count ||
            subject_is_notable(table->tally, measure, row->self));
}

/* A short insertion sort, as this runs over every line once for each event. */
static void choose_costliest(struct table *table, const struct measure *measure, bool inclusive)
{
    struct {
        uint64_t size;
        uint32_t at;
    } best[BY_EACH_OTHER_EVENT] = {0};
    for (uint32_t at = 0; at < table->ranking.count; at++) {
        const struct ranked *row = &table->ranking.at[at];
        uint64_t size =
            decimal_magnitude(measure_count(measure, inclusive ? row->inclusive : row->self));
        if (size <= best[BY_EACH_OTHER_EVENT - 1].size || !deserves_row(table, measure, row))
            continue;
        for (size_t i = BY_EACH_OTHER_EVENT; i > 0 && size > best[i - 1].size; i--) {
            if (i < BY_EACH_OTHER_EVENT)
                best[i] = best[i - 1];
            best[i - 1].size = size;
            best[i - 1].at = at;
        }
    }
    for (size_t i = 0; i < BY_EACH_OTHER_EVENT && best[i].size; i++)
        table->chosen[best[i].at] = true;
}

static void choose_rows(struct table *table)
{
    const struct plan *plan = table->plan;
    uint32_t most = plan->options.site ? kinds[table->by].site_rows : kinds[table->by].page_rows;
    if (plan->options.full && table->by != BY_LINE)
        most = UINT32_MAX;
    for (uint32_t at = 0; at < table->ranking.count && most; at++) {
        table->chosen[at] = deserves_row(table, plan->selection->rank, &table->ranking.at[at]);
        most -= table->chosen[at];
    }
    ARRAY_EACH (measure, plan->selection->measures.all) {
        if (!measure_adds_up(measure))
            continue;
        choose_costliest(table, measure, false);
        if (table->by != BY_LINE)
            choose_costliest(table, measure, true);
    }
}

static void add_inclusive(struct table *table, struct value *to, const struct ranked *row)
{
    const struct measure *rank = table->plan->selection->rank;
    struct arena *arena = value_arena(to);
    bool known = ranking_has_part(row->inclusive_known, table->tally, rank);
    double share = known ? measure_share(rank, table->tally, row->inclusive) : 0;
    bool estimated = phrase_is_lower_bound(table->tally, rank) ||
                     (ranking_has_part(row->estimated_by, table->tally, rank) &&
                      measure_count(rank, row->inclusive) != measure_count(rank, row->self));
    value_add_text(to, "inclusive_counts",
                   row->inclusive_known ? figures_counts(arena, table->tally, row->inclusive) : "");
    value_add_int(to, "known_by", part_set_bits(row->inclusive_known));
    value_add_int(to, "estimated_by", part_set_bits(row->estimated_by));
    value_add_printf(to, "inclusive", "%s%s",
                     estimated && share >= 0.0005 ? phrase_estimate_mark(table->tally, rank) : "",
                     share != 0 ? number_percent(arena, share) : "");
    value_add_double(to, "inclusive_bar", fmin(fabs(share), 1) * 100, 1);
    value_add_int(to, "call_count", row->calls);
    value_add_text(to, "calls", row->calls ? number_count(arena, row->calls) : "");
    value_add_text(to, "per_call",
                   number_per_call(arena, rank, known ? row->inclusive : row->self, row->calls));
}

static void add_plain_link(struct value *to, const char *name, const char *whole, const char *href)
{
    value_add_text(to, "name", *name ? name : UNATTRIBUTED);
    value_add_text(to, "full_name", strcmp(name, whole) != 0 ? whole : NULL);
    value_add_text(to, "href", href);
}

static void add_names(struct table *table, struct value *to, const struct ranked *row)
{
    const struct plan *plan = table->plan;
    const struct tally *tally = table->tally;
    const struct tally_file *file = &tally->files.at[row->file];
    struct arena *arena = value_arena(to);
    uint32_t home = table->by == BY_FUNCTION ? plan->homes[row->function] : UNKNOWN;
    const char *place = home ? wording_place(arena, tally, home, plan->starts[row->function])
                             : wording_place(arena, tally, row->file, row->line);
    switch (table->by) {
    case BY_FUNCTION:
        card_add_link(to, plan, row->function);
        value_add_bool(to, "inlined", tally->functions.at[row->function].only_inlined);
        value_add_text(to, "place", *place ? place : wording_object(tally, row->object));
        break;
    case BY_LINE: {
        add_plain_link(to, place, place, link_to_line(arena, plan, row->file, row->line));
        struct colouring colouring = colouring_start(file->path, NULL);
        const char *text =
            wording_clipped(arena, quotes_line(&table->quotes, row->file, row->line), SOURCE_WIDTH);
        colouring_add(to, &colouring, &(struct annotated_line){.text = span_of(text)},
                      (struct span){0});
        colouring_free(&colouring);
        value_add_text(to, "place",
                       row->function
                           ? wording_function(arena, tally, row->function, LINE_FUNCTION_WIDTH)
                           : "");
        value_add_text(to, "spent_in",
                       table->own ? own_lines_spent_in(arena, tally, plan->selection->rank, row->id)
                                  : "");
        break;
    }
    case BY_FILE:
        add_plain_link(to, *file->source->found_as ? file->source->found_as : file->label,
                       file->path, link_to_file(arena, plan, row->file));
        value_add_text(to, "place", row->file == UNKNOWN ? "" : file->source->problem);
        break;
    case BY_OBJECT:
        add_plain_link(to, wording_object(tally, row->object), tally->objects.at[row->object].path,
                       NULL);
        value_add_text(to, "place", "");
        break;
    }
}

static void add_rows(struct table *table, struct value *to)
{
    struct arena *arena = value_arena(to);
    uint32_t width = table->tally->columns.count, left_out = 0;
    int64_t *rest = arena_alloc(arena, width, sizeof *rest);
    struct value *rows = value_add_list(to, "rows");
    bool has_inclusive = false, has_calls = false;
    for (uint32_t at = 0; at < table->ranking.count; at++) {
        const struct ranked *ranked = &table->ranking.at[at];
        if (!table->chosen[at]) {
            tally_add_counts(rest, ranked->self, width);
            left_out += ranked->id != UNKNOWN;
            continue;
        }
        struct value *row = value_add_object(rows, NULL);
        figures_add(row, table->columns, ranked->self, false);
        figures_add_share(row, table->plan, ranked->self);
        value_add_text(row, "growth",
                       growth_row_words(arena, table->plan->selection, table->by, ranked->id));
        add_inclusive(table, row, ranked);
        add_names(table, row, ranked);
        has_inclusive = has_inclusive || (ranked->inclusive_known && table->by != BY_LINE);
        has_calls = has_calls || ranked->calls;
    }
    value_add_bool(to, "has_inclusive", has_inclusive);
    value_add_bool(to, "has_calls", has_calls);
    if ((!left_out || table->by == BY_LINE) && !costs_any(rest, width)) {
        value_add_null(to, "rest");
        return;
    }
    struct value *row = value_add_object(to, "rest");
    figures_add(row, table->columns, rest, false);
    figures_add_share(row, table->plan, rest);
    value_add_printf(row, "name", "%s not in this table%s",
                     number_counted(arena, left_out, kinds[table->by].noun),
                     table->own ? ", and cost that leads to no line of yours"
                     : table->by == BY_LINE
                         ? " (colder, or without source), and cost without a line"
                         : "");
}

static void add_table(struct value *to, const char *key, const struct plan *plan, enum rank_by by,
                      bool own)
{
    const struct tally *tally = plan->tally;
    const uint32_t counts[] = {tally->functions.count, tally->lines.count, tally->files.count,
                               tally->objects.count};
    if (!plan->selection->rank || counts[by] < 2 ||
        (by == BY_FUNCTION && !subject_has_functions(tally))) {
        value_add_null(to, key);
        return;
    }
    struct table table = {.plan = plan,
                          .tally = tally,
                          .by = by,
                          .columns = {plan, by == BY_LINE},
                          .own = own,
                          .ranking = own ? own_lines_ranking(tally, plan->selection->rank)
                                         : ranking_of(tally, plan->selection->rank, by, ORDER_SELF),
                          .quotes = {.tally = tally}};
    table.chosen = memory_zeroed(table.ranking.count, sizeof *table.chosen);
    choose_rows(&table);
    struct value *data = value_add_object(to, key);
    value_add_text(data, "id", kinds[by].id);
    value_add_text(data, "noun", kinds[by].noun);
    value_add_bool(data, "has_source", by == BY_LINE);
    value_add_bool(data, "inlined", false);
    value_add_bool(data, "own", own);
    figures_add_head(data, table.columns, 0);
    add_rows(&table, data);
    free(table.chosen);
    free(table.ranking.at);
    quotes_free(&table.quotes);
}

void table_add(struct value *to, const char *key, const struct plan *plan, enum rank_by by)
{
    add_table(to, key, plan, by, false);
}

void table_add_own_lines(struct value *to, const struct plan *plan)
{
    if (!lead_tells_more(plan->selection)) {
        value_add_null(to, "own_lines");
        return;
    }
    add_table(to, "own_lines", plan, BY_LINE, true);
    value_add_text(value_get(to, "own_lines"), "advice",
                   lead_rest(value_arena(to), plan->selection));
}
