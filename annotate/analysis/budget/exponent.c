#include "annotate/analysis/budget/exponent.h"

#include "annotate/analysis/budget/scope.h"

#include <math.h>

static const double LEAST_CULPRIT_SHARE =
    0.01; /* Of what the rule covers, at ten times the size. */

struct covered {
    const struct budget_rule *rule;
    const struct tally *tally;
    const struct part *part;
    bool *functions, *lines; /* By the tally's ids. */
    struct scope_names names;
    struct arena arena;
};

static void covered_free(struct covered *covered)
{
    scope_names_free(&covered->names);
    arena_free(&covered->arena);
}

/* The user's functions hold the library code that they call, which must not count twice. */
static void cover_functions(struct covered *covered)
{
    const struct tally *tally = covered->tally;
    bool any_own = false;
    for (uint32_t id = 1; id < tally->functions.count; id++) {
        covered->functions[id] = tally_function_matches(tally, id, covered->rule->glob);
        any_own |= covered->functions[id] && tally->functions.at[id].is_own;
    }
    for (uint32_t id = 1; any_own && id < tally->functions.count; id++)
        covered->functions[id] &= tally->functions.at[id].is_own;
    ARRAY_EACH (site, tally->sites)
        covered->lines[site->line] |= covered->functions[site->function];
    covered->lines[UNKNOWN] = false;
}

static void cover_files(struct covered *covered)
{
    const struct tally *tally = covered->tally;
    for (uint32_t id = 1; id < tally->files.count; id++) {
        const struct tally_file *file = &tally->files.at[id];
        if (file->line_count && tally_file_matches(tally, id, covered->rule->glob))
            memset(covered->lines + file->first_line, true, file->line_count);
    }
}

static void add_inclusive(struct covered *covered, const struct profile *profile, int64_t *sum)
{
    const bool *functions =
        scope_functions(&covered->names, profile, covered->rule->glob, &covered->arena);
    if (!functions)
        return;
    struct profile *only = (struct profile *)profile;
    struct study study = {.profiles = {&only, 1, 1}};
    struct tally *alone = tally_new(&study, 0);
    tally_add_counts(sum + covered->part->first_column,
                     scope_inclusive(alone, alone->parts.at, functions, &covered->arena),
                     profile->events.count);
    tally_free(alone);
}

static const int64_t *cost_at(struct covered *covered, const struct sized *sized)
{
    const struct tally *tally = covered->tally;
    if (covered->rule->scope == BUDGET_TOTAL)
        return sized->totals;
    int64_t *sum = arena_alloc(&covered->arena, tally->columns.count, sizeof *sum);
    if (covered->rule->inclusive) {
        add_inclusive(covered, sized->profile, sum);
        return sum;
    }
    bool by_line = covered->rule->scope == BUDGET_FILE;
    const struct costs *table = by_line ? &sized->lines : &sized->functions;
    for (uint32_t id = 1; id < table->rows; id++)
        if ((by_line ? covered->lines : covered->functions)[id])
            tally_add_counts(sum, costs_read(table, id), tally->columns.count);
    return sum;
}

/* To two decimals, as it is shown. */
static bool is_above(double exponent, const struct budget_rule *rule)
{
    return round(exponent * 100) / 100 > decimal_to_double(rule->limit);
}

/* An inclusive rule may reach any code, and so names that of the whole program. */
static void find_culprits(struct exponent_outcome *outcome, const struct covered *covered,
                          const struct measure *measure)
{
    const struct budget_rule *rule = covered->rule;
    double later_size = outcome->growth.size * OUTLOOK_FACTOR;
    double least = LEAST_CULPRIT_SHARE * growth_project(&outcome->growth, later_size);
    AUTO_FREE struct prospects prospects = outlook_of(covered->tally, measure);
    ARRAY_EACH (each, prospects) {
        bool is_covered =
            rule->scope == BUDGET_TOTAL || rule->inclusive ||
            (each->line ? covered->lines[each->line] : covered->functions[each->function]);
        if (is_covered && is_above(growth_exponent_or_bound(&each->growth), rule) &&
            growth_project(&each->growth, later_size) >= least &&
            outcome->culprit_count < EXPONENT_MOST_CULPRITS)
            outcome->culprits[outcome->culprit_count++] = *each;
    }
}

/* A sum that looks like steps is not, if a line in it plainly grows too fast. */
static enum exponent_verdict verdict_on(struct exponent_outcome *outcome,
                                        const struct budget_rule *rule, bool is_counted)
{
    struct growth *growth = &outcome->growth;
    growth->is_good |= growth->may_be_steps && outcome->culprit_count && !rule->inclusive;
    if (!growth->is_good && is_above(growth->at_least, rule))
        return EXPONENT_ABOVE;
    if (!is_above(growth->is_good ? growth->exponent : growth->high, rule))
        return EXPONENT_WITHIN;
    if (!growth->is_good)
        return EXPONENT_UNCLEAR;
    return is_counted || is_above(growth->low, rule) ? EXPONENT_ABOVE : EXPONENT_NOISE;
}

struct exponent_outcome exponent_judge(const struct budget_rule *rule, const struct tally *tally,
                                       const struct measure *measure)
{
    const struct part *part = tally_part_of(tally, measure->column);
    AUTO(covered) covered = {.rule = rule, .tally = tally, .part = part};
    covered.functions = arena_alloc(&covered.arena, tally->functions.count, sizeof(bool));
    covered.lines = arena_alloc(&covered.arena, tally->lines.count, sizeof(bool));
    if (rule->scope != BUDGET_TOTAL)
        (rule->scope == BUDGET_FILE ? cover_files : cover_functions)(&covered);
    struct growth_point *points = arena_alloc(&covered.arena, part->size_count, sizeof *points);
    for (uint32_t i = 0; i < part->size_count; i++)
        points[i] =
            growth_point_of(tally, measure, &part->sizes[i], cost_at(&covered, &part->sizes[i]));
    struct exponent_outcome outcome = {
        .tally = tally, .growth = growth_fit(points, part->size_count), .least_size = points->size};
    find_culprits(&outcome, &covered, measure);
    outcome.verdict = verdict_on(&outcome, rule, points->error == 0);
    if (outcome.verdict != EXPONENT_ABOVE)
        outcome.culprit_count = 0;
    return outcome;
}
