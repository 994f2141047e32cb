#include "annotate/analysis/budget/judge.h"

#include "annotate/analysis/budget/scope.h"
#include "annotate/analysis/budget/trust.h"
#include "annotate/analysis/diff/fairness.h"
#include "annotate/analysis/diff/own_diff.h"
#include "annotate/analysis/diff/runs.h"
#include "annotate/analysis/diff/verdicts.h"
#include "annotate/analysis/growth/survey.h"
#include "annotate/symbols/names/patterns.h"

/* Each rule may take a pass over the profiles. */
enum {
    RULES_ALWAYS_ALLOWED = 100,
    MOST_RULES = 20000,
    MOST_RULES_TIMES_RECORDS = 50000000,
};

struct budget_judge {
    const struct study *studies[SIDES];
    const struct string_list *touched;
    struct diag *diag;
    struct metrics own;     /* The new study against itself. */
    struct metrics against; /* Against the baseline, if there is one. */
    ARRAY(struct comparison *) comparisons;
    ARRAY(struct own_diff *) own_diffs;
    ARRAY(struct tally *) tallies; /* Of one profile each, made for the first inclusive rule. */
    struct growth_survey survey;   /* Made for the first rule on an exponent. */
    struct scope_names names;
    struct arena arena;   /* For what outcomes refer to. */
    struct arena scratch; /* For the rule in hand. */
};

static bool can_take(uint32_t rule_count, const struct study *const studies[SIDES],
                     struct diag *diag)
{
    uint64_t records = 1;
    for (enum side side = studies[SIDE_OLD] ? SIDE_OLD : SIDE_NEW; side < SIDES; side++)
        ARRAY_EACH (each, studies[side]->profiles)
            records += (uint64_t)(*each)->functions.count + (*each)->locations.count +
                       (*each)->arcs.count + (*each)->frames.count;
    uint64_t fitting = MAX(MOST_RULES_TIMES_RECORDS / records, (uint64_t)RULES_ALWAYS_ALLOWED);
    unsigned most = (unsigned)MIN(fitting, (uint64_t)MOST_RULES);
    return rule_count <= most ||
           diag_error(diag, NULL, 0,
                      "there are %u budgets, and the limit for profiles of this size is %u; "
                      "check them in several goes",
                      rule_count, most);
}

struct budget_judge *budget_judge_new(const struct study *const studies[SIDES], uint32_t rule_count,
                                      const struct string_list *touched, struct diag *diag)
{
    const struct study *before = studies[SIDE_OLD], *after = studies[SIDE_NEW];
    struct budget_judge *judge = memory_zeroed(1, sizeof *judge);
    *judge = (struct budget_judge){.studies = {before, after}, .touched = touched, .diag = diag};
    if (can_take(rule_count, studies, diag) &&
        metrics_pair(&judge->own, (const struct study *[]){after, after}, diag) &&
        (!before || metrics_pair(&judge->against, studies, diag))) {
        metrics_standardise_samples(&judge->own);
        metrics_standardise_samples(&judge->against);
        return judge;
    }
    budget_judge_free(judge);
    return NULL;
}

void budget_judge_free(struct budget_judge *judge)
{
    if (!judge)
        return;
    ARRAY_EACH (comparison, judge->comparisons)
        comparison_free(*comparison);
    free(judge->comparisons.at);
    ARRAY_EACH (own, judge->own_diffs)
        own_diff_free(*own);
    free(judge->own_diffs.at);
    ARRAY_EACH (tally, judge->tallies)
        tally_free(*tally);
    free(judge->tallies.at);
    growth_survey_free(&judge->survey);
    scope_names_free(&judge->names);
    free(judge->own.at);
    free(judge->against.at);
    arena_free(&judge->scratch);
    arena_free(&judge->arena);
    free(judge);
}

/* One rule while it is judged. */
struct rule_check {
    struct budget_judge *judge;
    const struct budget_rule *rule;
    struct budget_outcome outcome;
    struct cost_filter filter;
    struct trust trust;
};

PRINTF_LIKE(2, 3) static bool refuse(struct rule_check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check->outcome.refusal = arena_vprintf(&check->judge->arena, format, arguments);
    va_end(arguments);
    return budget_refuse(check->rule, check->judge->diag, "%s", check->outcome.refusal);
}

static const struct profile *profile_of(const struct rule_check *check, enum side side)
{
    return check->outcome.metric->side[side].profile;
}

/* Both lists start with the new study's events, in the same order. NULL if the baseline's is of no
 * use. */
static const struct metric *against_baseline(const struct budget_judge *judge,
                                             const struct metric *own, struct buffer *why)
{
    if (!judge->studies[SIDE_OLD]) {
        buffer_add_string(why, "growth needs a run to compare with; give --baseline OLD");
        return NULL;
    }
    const struct metric *paired = &judge->against.at[own - judge->own.at];
    if (metric_is_shared(paired))
        return paired;
    metric_explain_unshared(paired, why);
    return NULL;
}

static bool find_metric(struct rule_check *check)
{
    AUTO(buffer) why = {0};
    const struct metric *metric = metrics_find(&check->judge->own, check->rule->event, &why);
    const char *left_out = check->judge->studies[SIDE_NEW]->left_out;
    if (!metric && left_out)
        buffer_printf(&why, "; %s", left_out);
    check->outcome.has_baseline = check->rule->kind == BUDGET_GROWTH;
    if (metric && check->outcome.has_baseline)
        metric = against_baseline(check->judge, metric, &why);
    check->outcome.metric = metric;
    if (!metric)
        refuse(check, "%s", buffer_string(&why));
    return metric != NULL;
}

static bool metric_is_fit(struct rule_check *check)
{
    const struct metric *metric = check->outcome.metric;
    bool is_growth = check->rule->kind == BUDGET_GROWTH;
    check->trust = trust_weigh(check->rule, metric, check->judge->studies, &check->judge->scratch);
    if (check->trust.objection && !check->trust.is_lower_bound)
        return refuse(check, "%s", check->trust.objection);
    check->outcome.is_lower_bound = check->trust.is_lower_bound;
    for (enum side side = is_growth ? SIDE_OLD : SIDE_NEW; side < SIDES; side++)
        if (!profile_has_cost(profile_of(check, side)))
            return refuse(check, "%s holds no cost", profile_of(check, side)->origin);
    if (check->rule->scope != BUDGET_TOTAL && !metric_has_places(metric))
        return refuse(check, "%s is counted for the whole run, not by function or file",
                      metric->name);
    if (!is_growth)
        return true;
    if (fairness_periods_differ(metric))
        return refuse(check, "the runs were sampled at different frequencies; set the budget on %s",
                      profile_of(check, SIDE_NEW)->events.at[0].name);
    fairness_report(metric, check->judge->studies, check->judge->diag);
    return true;
}

static const struct comparison *comparison_for(struct budget_judge *judge,
                                               const struct metric *metric)
{
    ARRAY_EACH (known, judge->comparisons)
        if (comparison_covers(*known, metric))
            return *known;
    struct comparison *comparison = comparison_new(metric, judge->touched);
    ARRAY_PUSH(judge->comparisons, comparison);
    return comparison;
}

static bool select_files(struct rule_check *check)
{
    const struct comparison *comparison = check->outcome.comparison;
    const char *glob = check->rule->glob;
    bool *files = arena_alloc(&check->judge->scratch, comparison->files.count, sizeof *files);
    bool any = false;
    for (uint32_t id = 0; id < comparison->files.count; id++)
        for (enum side side = 0; side < SIDES; side++) {
            const struct source_file *source = comparison->files.at[id].source[side];
            if (source && pattern_matches_source(source, glob)) {
                files[id] = true;
                any |= side == SIDE_NEW;
            }
        }
    check->filter.files = files;
    for (enum side side = check->rule->kind == BUDGET_GROWTH ? SIDE_OLD : SIDE_NEW; side < SIDES;
         side++)
        if (profile_of(check, side)->files.count == 1)
            return refuse(check, "no file matches '%s', as %s names no source files", glob,
                          profile_of(check, side)->origin);
    return any || refuse(check, "no file matches '%s'; 'linelight top --by file' lists them", glob);
}

static bool refuse_unmatched(struct rule_check *check)
{
    if (check->trust.objection)
        return refuse(check, "no function matches '%s', and %s", check->rule->glob,
                      check->trust.objection);
    return refuse(check,
                  "no function matches '%s'; it may have been renamed or inlined, and 'linelight "
                  "top --limit 0' lists them",
                  check->rule->glob);
}

static bool select_functions(struct rule_check *check)
{
    const struct comparison *comparison = check->outcome.comparison;
    struct arena *arena = &check->judge->scratch;
    bool *functions = arena_alloc(arena, comparison->functions.count, sizeof *functions);
    bool any = false, any_inlined = false;
    for (enum side side = 0; side < SIDES; side++) {
        const struct profile *all = comparison->pools[side].all;
        const bool *own = scope_functions(&check->judge->names, all, check->rule->glob, arena);
        for (uint32_t id = 0; own && id < all->functions.count; id++) {
            uint32_t function = comparison->pool_ids[side].function[id];
            if (own[id] && function != NO_ID)
                functions[function] = true;
            any |= own[id] && side == SIDE_NEW && function != NO_ID;
            any_inlined |= own[id] && side == SIDE_NEW && function == NO_ID;
        }
    }
    check->filter.functions = functions;
    if (!any && any_inlined)
        return refuse(check, "'%s' was inlined, so it has no self cost; write 'inclusive function'",
                      check->rule->glob);
    return any || refuse_unmatched(check);
}

static const struct tally *tally_for(struct budget_judge *judge, const struct profile *profile)
{
    ARRAY_EACH (tally, judge->tallies)
        if ((*tally)->parts.at->profile == profile)
            return *tally;
    struct study *alone = arena_alloc(&judge->arena, 1, sizeof *alone);
    alone->profiles =
        (struct profiles){arena_alloc(&judge->arena, 1, sizeof(struct profile *)), 1, 1};
    *alone->profiles.at = (struct profile *)profile;
    struct tally *tally = tally_new(alone, 0);
    ARRAY_PUSH(judge->tallies, tally);
    return tally;
}

static void add_inclusive(const void *context, const struct metric *in_run, enum side side,
                          struct change *cost)
{
    const struct rule_check *check = context;
    struct budget_judge *judge = check->judge;
    const struct profile *profile = in_run->side[side].profile;
    if (side == SIDE_OLD && check->rule->kind != BUDGET_GROWTH)
        return;
    const struct tally *tally = tally_for(judge, profile);
    const bool *functions =
        scope_functions(&judge->names, profile, check->rule->glob, &judge->scratch);
    if (functions)
        metric_add(in_run, side,
                   scope_inclusive(tally, tally->parts.at, functions, &judge->scratch), cost);
}

static bool has_calls(struct rule_check *check, enum side side)
{
    const struct profile *profile = profile_of(check, side);
    return tally_for(check->judge, profile)->parts.at->has_inclusive ||
           refuse(check, "%s has no calls, so it gives no inclusive cost%s%s", profile->origin,
                  profile->producer->stack_advice ? "; " : "",
                  span_of(profile->producer->stack_advice).at);
}

static bool measure_inclusive(struct rule_check *check)
{
    struct budget_judge *judge = check->judge;
    if (!has_calls(check, SIDE_NEW))
        return false;
    if (!scope_functions(&judge->names, profile_of(check, SIDE_NEW), check->rule->glob,
                         &judge->scratch))
        return refuse_unmatched(check);
    if (!has_calls(check, SIDE_OLD))
        return false;
    runs_measure(check->outcome.metric, add_inclusive, check, &check->outcome.cost, 1);
    return true;
}

/* For an inclusive rule that matches: the functions whose self cost it covers. */
static void select_reach(struct rule_check *check)
{
    struct arena *arena = &check->judge->scratch;
    const bool *named = scope_functions(&check->judge->names, profile_of(check, SIDE_NEW),
                                        check->rule->glob, arena);
    check->filter.functions = scope_reach(check->outcome.comparison, named, arena);
}

static struct changes measure_filtered(struct rule_check *check)
{
    return comparison_measure(check->outcome.comparison, check->outcome.metric, check->filter,
                              &check->judge->scratch);
}

static bool measure(struct rule_check *check)
{
    const struct budget_rule *rule = check->rule;
    struct budget_outcome *outcome = &check->outcome;
    if (rule->scope == BUDGET_TOTAL) {
        outcome->cost = outcome->metric->total;
        return true;
    }
    outcome->comparison = comparison_for(check->judge, outcome->metric);
    if (rule->inclusive)
        return measure_inclusive(check);
    if (!(rule->scope == BUDGET_FILE ? select_files : select_functions)(check))
        return false;
    outcome->cost = comparison_measure_total(outcome->comparison, outcome->metric, check->filter);
    return true;
}

static bool has_divisors(struct rule_check *check)
{
    const struct metric *metric = check->outcome.metric;
    for (enum side side = check->rule->kind == BUDGET_GROWTH ? SIDE_OLD : SIDE_NEW; side < SIDES;
         side++)
        if (metric_is_quotient(metric) && metric_has_places(metric) &&
            check->outcome.cost.under[side] <= 0)
            return refuse(check, "%s has no value there in %s, as its divisor is 0", metric->name,
                          profile_of(check, side)->origin);
    return true;
}

static bool sure_rows_exceed(const struct rule_check *check, const struct change *rows,
                             uint32_t count)
{
    const struct metric *metric = check->outcome.metric;
    struct change sure = {0};
    for (uint32_t id = 0; id < count; id++)
        if (diff_is_real(&rows[id]))
            diff_add_change(&sure, &rows[id]);
    verdicts_judge(metric, &sure);
    int64_t base = check->outcome.cost.cost[SIDE_OLD];
    struct decimal cost = {decimal_saturating_add(base, diff_delta(&sure)), metric->scale};
    return sure.verdict == VERDICT_WORSE && budget_is_exceeded(check->rule, cost, base);
}

/* The noise of the whole may hide growth that is plain in some functions or lines. */
static bool sure_part_exceeds(struct rule_check *check)
{
    const struct metric *metric = check->outcome.metric;
    if (!metric_has_places(metric) || metric_is_quotient(metric))
        return false;
    const struct comparison *comparison = comparison_for(check->judge, metric);
    check->outcome.comparison = comparison;
    if (check->rule->inclusive)
        select_reach(check);
    struct changes changes = measure_filtered(check);
    return sure_rows_exceed(check, changes.functions, comparison->functions.count) ||
           sure_rows_exceed(check, changes.lines, comparison->lines.count);
}

static struct own_diff *own_diff_for(struct budget_judge *judge, const struct metric *metric,
                                     enum own_reach reach)
{
    ARRAY_EACH (known, judge->own_diffs)
        if ((*known)->whole == metric && (*known)->reach == reach)
            return *known;
    struct own_diff *own = own_diff_new(metric, reach, judge->touched);
    ARRAY_PUSH(judge->own_diffs, own);
    return own;
}

/* False for a rule on files or on library code, and where there are no lines of the user's. */
static bool blame_own_lines(struct rule_check *check)
{
    struct budget_judge *judge = check->judge;
    const struct budget_rule *rule = check->rule;
    if (rule->scope == BUDGET_FILE)
        return false;
    bool is_self = rule->glob && !rule->inclusive;
    struct own_diff *own =
        own_diff_for(judge, check->outcome.metric, is_self ? OWN_ONLY_INLINED : OWN_ALL_CAUSED);
    const struct comparison *comparison = own->comparison;
    if (!comparison)
        return false;
    struct cost_filter filter = {0};
    if (rule->glob) {
        const struct profile *profile = comparison_profile(comparison, SIDE_NEW);
        const bool *named = scope_functions(&judge->names, profile, rule->glob, &judge->scratch);
        if (!named)
            return false;
        filter.functions = is_self ? scope_compared(comparison, named, &judge->scratch)
                                   : scope_reach(comparison, named, &judge->scratch);
    }
    struct culprits *culprits = &check->outcome.culprits;
    struct changes changes =
        comparison_measure(comparison, comparison->metric, filter, &judge->scratch);
    culprits_add(culprits, &judge->arena, MOVER_LINE, comparison, &changes,
                 check->outcome.has_baseline);
    ARRAY_EACH (culprit, *culprits)
        culprit->spent_in = own_diff_spent_in(&judge->arena, own, &culprit->mover);
    return true;
}

/* Returns whether what the rule covers really grew. */
static bool find_culprits(struct rule_check *check)
{
    struct budget_judge *judge = check->judge;
    struct budget_outcome *outcome = &check->outcome;
    outcome->comparison = comparison_for(judge, outcome->metric);
    if (check->rule->inclusive)
        select_reach(check);
    struct changes changes = measure_filtered(check);
    if (!blame_own_lines(check))
        culprits_add(&outcome->culprits, &judge->arena, MOVER_LINE, outcome->comparison, &changes,
                     outcome->has_baseline);
    culprits_add(&outcome->culprits, &judge->arena, MOVER_FUNCTION, outcome->comparison, &changes,
                 outcome->has_baseline);
    return changes.total.verdict == VERDICT_WORSE;
}

/* A limit needs no baseline, but if the cost grew, that growth is the more useful thing to name. */
static bool blame_growth(struct rule_check *check)
{
    struct budget_judge *judge = check->judge;
    const struct budget_rule *rule = check->rule;
    struct buffer why = {0};
    const struct metric *paired = against_baseline(judge, check->outcome.metric, &why);
    buffer_free(&why);
    if (!paired || !metric_has_places(paired))
        return false;
    struct rule_check again = {judge, rule, .outcome = check->outcome};
    again.outcome.metric = paired;
    again.outcome.has_baseline = true;
    again.outcome.comparison = comparison_for(judge, paired);
    if (!rule->inclusive && rule->scope != BUDGET_TOTAL)
        (rule->scope == BUDGET_FILE ? select_files : select_functions)(&again);
    if (!find_culprits(&again))
        return false;
    check->outcome.has_baseline = true;
    check->outcome.comparison = again.outcome.comparison;
    check->outcome.culprits = again.outcome.culprits;
    return true;
}

/* More samples would not make such a rule fail, so its author must hear of it. */
static void warn_of_drift(const struct rule_check *check)
{
    const struct budget_rule *rule = check->rule;
    const struct metric *metric = check->outcome.metric;
    if (verdicts_rest_on_drift(metric, &check->outcome.cost))
        diag_warning(check->judge->diag, rule->file, rule->line,
                     "budget '%s' passes only because %s may drift by %.0f%% between single runs; "
                     "record repeats with 'linelight compare', or gate on callgrind's counts",
                     rule->text, metric->sampled ? "sampled costs" : "counters",
                     metric->drift * 100);
}

static bool judge_exponent(struct rule_check *check)
{
    static const enum budget_result results[] = {
        [EXPONENT_WITHIN] = BUDGET_MET,
        [EXPONENT_NOISE] = BUDGET_NOISE,
        [EXPONENT_ABOVE] = BUDGET_EXCEEDED,
        [EXPONENT_UNCLEAR] = BUDGET_REFUSED,
    };
    struct budget_judge *judge = check->judge;
    struct budget_outcome *outcome = &check->outcome;
    const struct metric *metric = outcome->metric;
    if (!metric_has_places(metric) || metric_is_quotient(metric))
        return refuse(check, "an exponent needs a cost that belongs to code, which %s is not",
                      metric->name);
    if (!judge->survey.tally)
        judge->survey = growth_survey_of(judge->studies[SIDE_NEW]);
    const struct measure *measure =
        growth_survey_find(&judge->survey, metric->producer, metric->name);
    if (!measure)
        return refuse(check, "an exponent needs runs at three sizes or more; record with --sizes, "
                             "or give --sizes with an input for each");
    if (check->trust.objection)
        return refuse(check, "%s", check->trust.objection);
    outcome->exponent = exponent_judge(check->rule, judge->survey.tally, measure);
    outcome->result = results[outcome->exponent.verdict];
    if (outcome->result == BUDGET_NOISE)
        diag_warning(judge->diag, check->rule->file, check->rule->line,
                     "budget '%s' passes only because samples and times vary; gate on callgrind's "
                     "counts",
                     check->rule->text);
    return outcome->result != BUDGET_REFUSED ||
           refuse(check,
                  "these sizes do not tell how %s grows, as it %s; record more sizes, each "
                  "twice the last",
                  metric->name,
                  metric->sampled ? "has too few samples or varies too much"
                                  : "rises unevenly or in steps");
}

struct budget_outcome budget_judge_rule(struct budget_judge *judge, const struct budget_rule *rule)
{
    struct rule_check check = {judge, rule, .outcome = {.rule = rule, .result = BUDGET_REFUSED}};
    struct budget_outcome *outcome = &check.outcome;
    arena_free(&judge->scratch);
    if (!find_metric(&check) || !metric_is_fit(&check) || !measure(&check) || !has_divisors(&check))
        return *outcome;
    if (rule->kind == BUDGET_EXPONENT) {
        judge_exponent(&check);
        return *outcome;
    }

    const struct metric *metric = outcome->metric;
    bool is_growth = rule->kind == BUDGET_GROWTH;
    struct decimal cost = {outcome->cost.cost[SIDE_NEW], metric->scale};
    int64_t base = is_growth ? outcome->cost.cost[SIDE_OLD] : metric->total.cost[SIDE_NEW];
    if (!budget_is_exceeded(rule, cost, base))
        outcome->result = BUDGET_MET;
    else if (is_growth && outcome->cost.verdict == VERDICT_NOISE && !sure_part_exceeds(&check))
        outcome->result = BUDGET_NOISE;
    else
        outcome->result = BUDGET_EXCEEDED;
    if (outcome->result != BUDGET_EXCEEDED && check.trust.objection) {
        outcome->result = BUDGET_REFUSED;
        refuse(&check, "%s", check.trust.objection);
    }
    if (outcome->result == BUDGET_NOISE)
        warn_of_drift(&check);
    if (outcome->result == BUDGET_EXCEEDED && metric_has_places(metric) &&
        (is_growth || !blame_growth(&check)))
        find_culprits(&check);
    return *outcome;
}
