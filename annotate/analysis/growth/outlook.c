#include "annotate/analysis/growth/outlook.h"

#include <math.h>

static const double LEAST_LATER_SHARE = 0.05;

/* Adds a prospect for each of the user's rows, with its later cost in place of that share. Returns
 * the later total, for which all other cost is fitted as one. */
static double project(const struct tally *tally, const struct measure *measure, enum rank_by by,
                      struct prospects *prospects)
{
    AUTO_FREE struct growth_points rest = growth_points_of(tally, measure, by, NO_ID);
    AUTO_FREE uint32_t *owners = tally_line_owners(tally, measure->column);
    struct growth_point whole = rest.at[rest.count - 1];
    double later_total = 0;
    for (uint32_t id = 1; id < (by == BY_LINE ? tally->lines.count : tally->functions.count);
         id++) {
        if (!(by == BY_LINE ? tally->lines.at[id].is_own : tally->functions.at[id].is_own))
            continue;
        AUTO_FREE struct growth_points points = growth_points_of(tally, measure, by, id);
        if (points.at[points.count - 1].cost <= 0)
            continue;
        for (uint32_t i = 0; i < points.count; i++)
            rest.at[i].cost -= points.at[i].cost;
        struct growth growth = growth_fit(points.at, points.count);
        double later = growth_project(&growth, whole.size * OUTLOOK_FACTOR);
        later_total += later;
        ARRAY_PUSH(*prospects,
                   (struct prospect){by == BY_LINE ? owners[id] : id, by == BY_LINE ? id : UNKNOWN,
                                     growth, growth.cost / whole.cost, later});
    }
    struct growth growth = growth_fit(rest.at, rest.count);
    return later_total + fmax(growth_project(&growth, whole.size * OUTLOOK_FACTOR), 0);
}

static int largest_later_first(const void *left, const void *right)
{
    const struct prospect *a = left, *b = right;
    if (a->later_share != b->later_share)
        return ORDER(b->later_share, a->later_share);
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->function, b->function);
}

/* Keeps a function only if its lines leave most of its cost, now or later, unexplained. */
static void add_lineless(const struct tally *tally, struct prospects *lines,
                         struct prospects functions)
{
    AUTO_FREE double *later_by_line = memory_zeroed(tally->lines.count, sizeof *later_by_line);
    ARRAY_EACH (line, *lines)
        later_by_line[line->line] = line->later_share;
    ARRAY_EACH (function, functions) {
        const struct tally_function *record = &tally->functions.at[function->function];
        double on_lines = 0;
        for (uint32_t i = 0; i < record->site_count; i++)
            on_lines += later_by_line[tally->sites.at[record->first_site + i].line];
        if (!record->only_inlined && on_lines < function->later_share / 2)
            ARRAY_PUSH(*lines, *function);
    }
}

struct prospects outlook_of(const struct tally *tally, const struct measure *measure)
{
    struct prospects prospects = {0};
    if (!growth_is_known(tally, measure) || measure_count(measure, tally->totals) <= 0)
        return prospects;
    AUTO_FREE struct prospects functions = {0};
    /* One fit for costs that grow differently falls short, so the larger total is the better. */
    double later_total = project(tally, measure, BY_LINE, &prospects);
    later_total = fmax(later_total, project(tally, measure, BY_FUNCTION, &functions));
    add_lineless(tally, &prospects, functions);
    ARRAY_EACH (prospect, prospects)
        prospect->later_share /= later_total;
    ARRAY_SORT(prospects, largest_later_first);
    return prospects;
}

bool outlook_is_steep(const struct prospect *prospect)
{
    return growth_is_steep(&prospect->growth) && prospect->later_share >= LEAST_LATER_SHARE;
}
