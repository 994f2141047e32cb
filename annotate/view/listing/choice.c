#include "annotate/view/listing/choice.h"

#include "annotate/analysis/growth/outlook.h"
#include "annotate/analysis/query/own_lines.h"
#include "annotate/view/listing/lister.h"

#include <math.h>

enum {
    USUAL_CONTEXT = 2, /* Counted whatever is asked for, so that --context changes no choice. */
};

/* A line with this share in calls explains its function's inclusive cost. */
static const double COSTLY_CALL = 0.05;

/* A closure that is inlined into a library's function stands under its own name. */
static uint32_t home_of(const struct tally *tally, const struct site *site)
{
    bool is_guest = !tally->functions.at[site->function].is_own &&
                    tally->functions.at[site->inner].is_own && tally->lines.at[site->line].is_own;
    return is_guest ? site->inner : site->function;
}

static void group_sites(struct lister *lister)
{
    const struct tally *tally = lister->tally;
    uint32_t *ends = memory_zeroed(tally->functions.count + 1U, sizeof *ends);
    lister->choice.sites = memory_zeroed(tally->sites.count, sizeof *lister->choice.sites);
    for (uint32_t id = 0; id < tally->sites.count; id++)
        ends[home_of(tally, &tally->sites.at[id])] += lister->scope.sites[id];
    for (uint32_t function = 1; function <= tally->functions.count; function++)
        ends[function] += ends[function - 1];
    for (uint32_t id = tally->sites.count; id-- > 0;)
        if (lister->scope.sites[id])
            lister->choice.sites[--ends[home_of(tally, &tally->sites.at[id])]] = id;
    lister->choice.first_site = ends;
}

static uint32_t *homes_of_lines(const struct lister *lister)
{
    const struct tally *tally = lister->tally;
    uint32_t *homes = memory_zeroed(tally->lines.count, sizeof *homes);
    AUTO_FREE uint64_t *sizes = memory_zeroed(tally->lines.count, sizeof *sizes); /* Plus 1. */
    for (uint32_t id = 0; id < tally->sites.count; id++) {
        const struct site *site = &tally->sites.at[id];
        const int64_t *costs = costs_read(&tally->site_self, id);
        uint64_t size = decimal_magnitude(measure_count(lister->style.annotator.heat, costs)) + 1;
        if (lister->scope.sites[id] && size > sizes[site->line]) {
            homes[site->line] = home_of(tally, site);
            sizes[site->line] = size;
        }
    }
    return homes;
}

static void order_functions(struct lister *lister)
{
    const uint32_t *homes = lister->choice.homes;
    const struct tally *tally = lister->tally;
    const struct measure *rank = lister->selection->rank;
    AUTO_FREE double *shares = memory_zeroed(tally->functions.count, sizeof *shares);
    for (uint32_t line = 1; line < tally->lines.count; line++)
        if (tally->lines.at[line].is_own)
            shares[homes[line]] += measure_share(rank, tally, own_lines_costs(tally, line));
    AUTO_FREE struct ranking by_self = ranking_of(tally, rank, BY_FUNCTION, ORDER_SELF);
    AUTO_FREE struct weights order = {0};
    ARRAY_EACH (row, by_self)
        ARRAY_PUSH(order, (struct weighed){fmax(fabs(shares[row->id]),
                                                fabs(measure_share(rank, tally, row->self))),
                                           order.count});
    weights_sort(&order);
    ARRAY_EACH (each, order)
        ARRAY_PUSH(lister->choice.functions, by_self.at[each->id]);
}

/* By line: the share that it will have, if it grows steeply; else 0. The caller frees it. */
static double *later_shares(const struct lister *lister)
{
    double *shares = memory_zeroed(lister->tally->lines.count, sizeof *shares);
    AUTO_FREE struct prospects prospects =
        outlook_of(lister->tally, growth_measure(lister->selection));
    ARRAY_EACH (prospect, prospects)
        shares[prospect->line] = outlook_is_steep(prospect) ? prospect->later_share : 0;
    return shares;
}

/* Those that are not cold both outright and beside the hottest. Where cost is spread thinly, the
 * lines of a hot function go first. */
static struct weights hot_lines(const struct lister *lister)
{
    const struct tally *tally = lister->tally;
    struct weights lines = {0};
    AUTO_FREE double *later = later_shares(lister);
    for (uint32_t line = 1; line < tally->lines.count; line++)
        if (lister_can_list_line(lister, line, UNKNOWN) && fold_line_matters(tally, line))
            ARRAY_PUSH(lines, (struct weighed){
                                  fmax(excerpt_weight(&lister->style, own_lines_costs(tally, line)),
                                       later[line]),
                                  line});
    weights_sort(&lines);
    while (lines.count &&
           lines.at[lines.count - 1].weight < fmin(EXCERPT_COLD, lines.at[0].weight / 10))
        lines.count--;
    ARRAY_EACH (line, lines) {
        const int64_t *self = costs_read(&tally->function_self, lister->choice.homes[line->id]);
        line->weight += fmin(line->weight, excerpt_weight(&lister->style, self) / 10);
    }
    weights_sort(&lines);
    return lines;
}

/* False if there is no room left. `taken` has the rows that are counted already. */
static bool take_line(struct lister *lister, struct fold_excerpts *taken, uint32_t id)
{
    const struct tally *tally = lister->tally;
    struct choice *choice = &lister->choice;
    const struct tally_line *line = &tally->lines.at[id];
    if (!choice->wanted[id]) {
        uint32_t rows = 0;
        for (uint32_t step = 0; step <= 2 * USUAL_CONTEXT; step++)
            rows += fold_show(taken,
                              (struct line_place){line->file, line->number + step - USUAL_CONTEXT});
        choice->rows += rows + (rows > 2 * USUAL_CONTEXT) +
                        excerpt_call_rows(lister->arena, &lister->style, id);
    }
    choice->wanted[id] = true;
    return choice->rows < lister->options->most_rows;
}

static void take_costly_calls(struct lister *lister, struct fold_excerpts *taken, uint32_t function)
{
    const struct tally *tally = lister->tally;
    struct id_list sites = choice_sites_of(&lister->choice, function);
    ARRAY_EACH (site, sites) {
        uint32_t line = tally->sites.at[*site].line;
        const int64_t *costs = costs_read(&tally->line_inclusive, line);
        bool only_inlines = true;
        for (uint32_t id = tally_first_call(tally, line);
             id < tally->calls.count && tally->calls.at[id].line == line; id++)
            only_inlines &= tally->calls.at[id].inlined != 0;
        if (!only_inlines && lister_can_list_line(lister, line, UNKNOWN) &&
            measure_share(lister->style.annotator.heat, tally, costs) >= COSTLY_CALL &&
            !take_line(lister, taken, line))
            return;
    }
}

static void take_what_fits(struct lister *lister)
{
    const uint32_t *homes = lister->choice.homes;
    AUTO_FREE struct weights lines = hot_lines(lister);
    AUTO_FREE bool *has_block = memory_zeroed(lister->tally->functions.count, sizeof *has_block);
    struct fold_excerpts taken = {0};
    ARRAY_EACH (line, lines) {
        uint32_t home = homes[line->id];
        lister->choice.rows += has_block[home] ? 0 : CHOICE_HEADING_ROWS;
        if (take_line(lister, &taken, line->id) && !has_block[home])
            take_costly_calls(lister, &taken, home);
        has_block[home] = true;
        if (lister->choice.rows >= lister->options->most_rows)
            break;
    }
    fold_excerpts_free(&taken);
}

void choice_make(struct lister *lister)
{
    const struct tally *tally = lister->tally;
    struct choice *choice = &lister->choice;
    bool folds = lister->options->most_rows > 0;
    choice->wanted = memory_zeroed(tally->lines.count, sizeof *choice->wanted);
    for (uint32_t line = 1; line < tally->lines.count; line++) {
        choice->wanted[line] = !folds && fold_line_matters(tally, line);
        choice->only_own |= folds && tally->lines.at[line].is_own &&
                            lister_can_list(lister, tally->lines.at[line].file, UNKNOWN);
    }
    group_sites(lister);
    choice->homes = homes_of_lines(lister);
    order_functions(lister);
    if (folds)
        take_what_fits(lister);
}

void choice_free(struct choice *choice)
{
    free(choice->wanted);
    free(choice->homes);
    free(choice->sites);
    free(choice->first_site);
    free(choice->functions.at);
}

bool choice_has_lines(const struct lister *lister, uint32_t function)
{
    struct id_list sites = choice_sites_of(&lister->choice, function);
    ARRAY_EACH (site, sites)
        if (lister_can_list_line(lister, lister->tally->sites.at[*site].line, UNKNOWN))
            return true;
    return false;
}
