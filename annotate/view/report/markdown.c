#include "annotate/view/report/markdown.h"

#include "annotate/view/listing/blocks.h"
#include "annotate/view/report/lead.h"
#include "annotate/view/report/top.h"
#include "annotate/view/threads/section.h"
#include "annotate/view/words/quotes.h"
#include "annotate/view/words/spread.h"
#include "annotate/view/words/subject.h"

enum {
    WIDTH = 130,
    FULL_TABLE_ROWS = 100,
};

static const struct length {
    uint32_t table_rows, functions, listing_rows;
    bool notes, totals;
} lengths[MOST_SHORTENING + 1] = {
    {10, 10, 160, true, true}, {10, 6, 80, true, true}, {5, 3, 40, true, true},
    {5, 1, 20, true, true},    {5, 3, 40, false, true}, {3, 1, 12, false, false},
};

/* Moves to the end of a ranking of lines those that a reader cannot look at, unless they are
 * costly or no line has source. Returns how many come before them. */
static uint32_t demote_sourceless(struct ranking *lines, const struct selection *selection)
{
    const struct tally *tally = selection->tally;
    bool any_source = false;
    ARRAY_EACH (row, *lines)
        any_source = any_source || quotes_available(tally, row->file);
    AUTO_FREE struct ranking demoted = {0};
    uint32_t kept = 0;
    ARRAY_EACH (row, *lines) {
        if (!any_source || quotes_available(tally, row->file) ||
            subject_is_notable(tally, selection->rank, row->self))
            lines->at[kept++] = *row;
        else
            ARRAY_PUSH(demoted, *row);
    }
    for (uint32_t i = 0; i < demoted.count; i++)
        lines->at[kept + i] = demoted.at[i];
    return kept;
}

static void add_ranking(struct value *to, const char *key, struct top top,
                        const struct markdown_options *options)
{
    const struct tally *tally = top.selection->tally;
    if (!top.selection->rank ||
        (top.by == BY_LINE ? tally->lines.count < 2 : !subject_has_functions(tally))) {
        value_add_null(to, key);
        return;
    }
    top.ranking = ranking_of(tally, top.selection->rank, top.by, ORDER_SELF);
    if (top.by == BY_LINE) {
        uint32_t kept = demote_sourceless(&top.ranking, top.selection);
        top.limit = MIN(top.limit, kept);
    }
    if (top.ranking.count && measure_count(top.selection->rank, top.ranking.at[0].self))
        top_table(value_add_object(to, key), &top, (struct look){options->exact, WIDTH + 50});
    else
        value_add_null(to, key);
    free(top.ranking.at);
}

void markdown_add(struct value *to, const struct selection *selection,
                  const struct markdown_options *options)
{
    const struct length *length = &lengths[options->shortening];
    struct look look = {.exact = options->exact, .width = options->full ? 0 : WIDTH};
    const struct annotation_index none = {0};
    const struct annotation_index *annotations = length->notes ? options->annotations : &none;
    wording_add_damage(to, selection->tally->study);
    spread_add(to, selection->tally->study);
    wording_add_selection(to, selection, look);
    annotation_add_opening(to, annotations);
    value_add_bool(to, "full", options->full);
    value_add_bool(to, "shortened", options->shortening > 0);
    value_add_bool(to, "lacks_notes", !length->notes && selection->tally->study->notes);
    value_add_bool(to, "has_totals", length->totals);

    lead_add(to, &(struct lead){selection, look, MIN(length->table_rows, (uint32_t)LEAD_LINES),
                                options->source_url});
    struct top top = {.selection = selection,
                      .limit = options->full ? FULL_TABLE_ROWS : length->table_rows,
                      .hides_free_rows = true,
                      .source_url = options->source_url};
    thread_section_add(to, (struct thread_table){selection, .limit = top.limit, .look = look});
    add_ranking(to, "functions", top, options);
    top.by = BY_LINE;
    add_ranking(to, "hot_lines", top, options);

    if (!selection->rank || selection->tally->lines.count < 2) {
        value_add_null(to, "listing");
        return;
    }
    bool whole = options->full || (subject_is_line_table(selection->tally) && !options->shortening);
    struct listing_options listing = {
        .look = look,
        .context = whole ? CONTEXT_ALL : 2,
        .limit = options->full ? 0 : length->functions,
        .most_rows = whole ? 0 : length->listing_rows,
        .source_url = options->source_url,
        .annotations = annotations,
    };
    /* Without globs, a listing has nothing to report. */
    listing_add(value_add_object(to, "listing"), selection, &listing, NULL);
}
