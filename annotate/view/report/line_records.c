#include "annotate/view/report/line_records.h"

#include "annotate/view/listing/scope.h"
#include "annotate/view/report/top.h"

static int in_reading_order(const void *left, const void *right)
{
    return ORDER(((const struct ranked *)left)->id, ((const struct ranked *)right)->id);
}

/* Keeps the lines in scope, each with only the cost and a function that are. */
static void narrow(struct ranking *lines, const struct scope *scope)
{
    const struct tally *tally = scope->tally;
    struct {
        uint32_t function;
        bool selected, shared; /* It has sites within the scope, and outside it. */
    } *uses = memory_zeroed(tally->lines.count, sizeof *uses);
    for (uint32_t id = 0; id < tally->sites.count; id++) {
        const struct site *site = &tally->sites.at[id];
        if (scope->sites[id] && !uses[site->line].selected)
            uses[site->line].function = site->function;
        uses[site->line].selected |= scope->sites[id];
        uses[site->line].shared |= !scope->sites[id];
    }
    uint32_t kept = 0;
    ARRAY_EACH (row, *lines) {
        if (uses[row->id].shared) {
            row->self = costs_read(&scope->line_costs, row->id);
            row->inclusive_known = NULL;
            row->function = row->id == UNKNOWN ? UNKNOWN : uses[row->id].function;
        }
        if (uses[row->id].selected)
            lines->at[kept++] = *row;
    }
    lines->count = kept;
    free(uses);
}

bool line_records_add(struct value *to, const struct selection *selection,
                      const struct listing_options *options, struct diag *diag)
{
    struct scope scope;
    bool ok =
        scope_make(&scope, selection->tally, &options->file_globs, &options->function_globs, diag);
    if (ok) {
        struct top top = {.selection = selection,
                          .by = BY_LINE,
                          .with_source = true,
                          .ranking =
                              ranking_of(selection->tally, selection->rank, BY_LINE, ORDER_SELF)};
        narrow(&top.ranking, &scope);
        ARRAY_SORT(top.ranking, in_reading_order);
        top_records(to, &top);
        free(top.ranking.at);
    }
    scope_free(&scope);
    return ok;
}
