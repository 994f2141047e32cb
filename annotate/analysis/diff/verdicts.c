#include "annotate/analysis/diff/verdicts.h"

#include "annotate/analysis/statistics/discoveries.h"
#include "annotate/analysis/statistics/significance.h"

#include <math.h>

/* The share of a run that can show how fast the machine was. */
#define LEAST_WITNESS 0.2

static double period_in(const struct change *change, enum side side)
{
    return change->samples[side] > 0 ? (double)change->cost[side] / change->samples[side] : 0;
}

/* perf varies its period as it runs, so a row's own samples are the best guide. */
double verdicts_period(const struct metric *metric, const struct change *change, enum side side)
{
    const struct metric_side *own = &metric->side[side];
    double periods[] = {period_in(change, side), period_in(&metric->total, side),
                        own->profile->events.at[own->event].period * pow(10, metric->scale),
                        period_in(change, !side)};
    size_t known = 0;
    while (known + 1 < COUNT_OF(periods) && periods[known] <= 0)
        known++;
    return periods[known];
}

static double chance_of_samples(const struct metric *metric, const struct change *change,
                                double drift)
{
    struct sampled before = {change->samples[SIDE_OLD], verdicts_period(metric, change, SIDE_OLD)};
    struct sampled after = {change->samples[SIDE_NEW], verdicts_period(metric, change, SIDE_NEW)};
    double chance = significance_p_value(before, after, drift);
    if (metric->period_ratio == 1)
        return chance;
    /* More samples at a higher frequency are no change. */
    after.period *= metric->period_ratio;
    bool grew = after.samples * after.period > before.samples * before.period;
    return grew != (diff_delta(change) > 0)
               ? 1
               : fmax(chance, significance_p_value(before, after, drift));
}

/* For something that varies. A plain count is also allowed the chance that three context switches
 * have of being five. */
static double chance_of_one_run(const struct metric *metric, const struct change *change,
                                double drift)
{
    double before = (double)change->cost[SIDE_OLD], after = (double)change->cost[SIDE_NEW];
    if (metric->tested)
        return chance_of_samples(metric, change, drift);
    bool is_count = !metric->sampled && !*metric->unit && !metric->scale;
    if (is_count && metric->drift > SIGNIFICANCE_LEAST_DRIFT && fmin(before, after) >= 0)
        return significance_p_value((struct sampled){before, 1}, (struct sampled){after, 1}, drift);
    double delta = (after - before) / pow(10, metric->scale);
    return significance_within_drift(before, after, drift) ||
           (!metric->sampled && significance_is_a_moment(delta, metric->unit));
}

/* A ratio says nothing of code that ran on only one side. */
static bool can_be_judged(const struct metric *metric, const struct change *change)
{
    return diff_delta(change) && (!metric_is_quotient(metric) || !metric_has_places(metric) ||
                                  (change->under[SIDE_OLD] > 0 && change->under[SIDE_NEW] > 0));
}

/* A slow machine slows the rest of the run too, so a part is held against that. The most drift and
 * the most chance seldom meet: what is past the whole allowance is tested against a small one. */
static double chance_of_sampled_time(const struct metric *metric, const struct change *change)
{
    double own[SIDES], rest[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        double worth = side == SIDE_NEW ? metric->period_ratio : 1;
        own[side] = (double)change->cost[side] * worth;
        rest[side] = (double)metric->total.cost[side] * worth - own[side];
    }
    enum side dearer = own[SIDE_NEW] > own[SIDE_OLD] ? SIDE_NEW : SIDE_OLD, cheaper = !dearer;
    bool has_witness = rest[cheaper] > (rest[cheaper] + own[cheaper]) * LEAST_WITNESS;
    double slowing = has_witness ? fmax(rest[dearer] / rest[cheaper], 1) : 1;
    double beside = has_witness ? SIGNIFICANCE_PART_DRIFT : metric->drift;
    if (!significance_within_drift(own[SIDE_OLD], own[SIDE_NEW], metric->drift))
        beside = SIGNIFICANCE_DRIFT;
    double drift = slowing * (1 + beside) - 1;
    return chance_of_samples(metric, change, fmin(drift, metric->drift));
}

static double chance_without_repeats(const struct metric *metric, const struct change *change)
{
    if (!can_be_judged(metric, change))
        return 1;
    if (metric->tested && metric->is_time)
        return chance_of_sampled_time(metric, change);
    if (!metric_is_exact(metric))
        return chance_of_one_run(metric, change, metric->drift);
    /* Where exact counts were seen to vary, any part may do so by as much as the whole. */
    return fabs((double)diff_delta(change)) <= (metric->total.high - metric->total.low) / 2;
}

static void set_verdict(const struct metric *metric, struct change *change, bool is_real)
{
    bool is_worse = (diff_delta(change) > 0) != metric_wants_more(metric);
    change->verdict = !diff_delta(change) ? VERDICT_SAME
                      : !is_real          ? VERDICT_NOISE
                      : is_worse          ? VERDICT_WORSE
                                          : VERDICT_BETTER;
}

static bool excludes_zero(const struct change *change)
{
    return change->low > 0 || change->high < 0;
}

void verdicts_judge(const struct metric *metric, struct change *change)
{
    metric_settle(metric, change);
    change->has_interval &= !metric_is_quotient(metric); /* Those of its parts do not add up. */
    set_verdict(metric, change,
                change->has_interval ? excludes_zero(change)
                                     : chance_without_repeats(metric, change) < SIGNIFICANCE_LEVEL);
}

bool verdicts_rest_on_drift(const struct metric *metric, const struct change *change)
{
    return !change->has_interval && !metric_is_exact(metric) && change->verdict == VERDICT_NOISE &&
           chance_of_one_run(metric, change, 0) < SIGNIFICANCE_LEVEL;
}

static double weight_of(const struct change *row)
{
    double under = row->under[SIDE_OLD] + row->under[SIDE_NEW];
    return under > 0 ? under
                     : fabs((double)row->cost[SIDE_OLD]) + fabs((double)row->cost[SIDE_NEW]);
}

void verdicts_judge_rows(const struct metric *metric, struct change *rows, uint32_t count)
{
    AUTO_FREE struct discovery *tests = memory_zeroed(count, sizeof *tests);
    for (uint32_t i = 0; i < count; i++) {
        metric_settle(metric, &rows[i]);
        tests[i] = (struct discovery){.chance = chance_without_repeats(metric, &rows[i]),
                                      .weight = weight_of(&rows[i])};
    }
    discoveries_set_levels(tests, count);
    for (uint32_t i = 0; i < count; i++)
        set_verdict(metric, &rows[i], tests[i].chance < tests[i].level);
}

/* Two or three repeats say little of their spread, and must not hide what one run would show. */
static double chance_of_nearest(const struct metric *metric, const struct change *row,
                                const struct evidence *evidence)
{
    struct change nearest = {0};
    if (significance_within_drift(evidence->nearest[SIDE_OLD], evidence->nearest[SIDE_NEW],
                                  SIGNIFICANCE_MOST_DRIFT))
        return 1;
    for (enum side side = 0; side < SIDES; side++) {
        double period = metric->tested ? verdicts_period(metric, row, side) : 0;
        nearest.cost[side] = metric_units(evidence->nearest[side]);
        nearest.samples[side] = period > 0 ? evidence->nearest[side] / period : 0;
    }
    return chance_of_one_run(metric, &nearest, SIGNIFICANCE_MOST_DRIFT);
}

static void judge_by_evidence(const struct metric *metric, struct change *row,
                              const struct evidence *evidence, const struct discovery *test)
{
    struct interval interval = repeats_interval(evidence, test->level);
    if (test->chance < test->level && interval.low <= 0 && interval.high >= 0)
        interval = repeats_interval_of_extremes(evidence, SIGNIFICANCE_MOST_DRIFT);
    /* The row's figures come from the runs that are typical in total, which may not be its own. */
    row->low = fmin(interval.low, (double)diff_delta(row));
    row->high = fmax(interval.high, (double)diff_delta(row));
    row->error = fmax(evidence->uncertainty.error, evidence->least_error);
    row->has_interval = true;
    set_verdict(metric, row, test->chance < test->level && excludes_zero(row));
}

void verdicts_judge_repeats(const struct metric *metric, struct change *rows,
                            const struct evidence *evidence, uint32_t count)
{
    AUTO_FREE struct discovery *tests = memory_zeroed(count, sizeof *tests);
    for (uint32_t i = 0; i < count; i++) {
        tests[i] = (struct discovery){.chance = 1, .weight = weight_of(&rows[i])};
        if (can_be_judged(metric, &rows[i]))
            tests[i].chance = fmin(repeats_chance(&evidence[i]),
                                   chance_of_nearest(metric, &rows[i], &evidence[i]));
    }
    discoveries_set_levels(tests, count);
    for (uint32_t i = 0; i < count; i++)
        if (tests[i].weight > 0)
            judge_by_evidence(metric, &rows[i], &evidence[i], &tests[i]);
}

static bool is_within(const struct change *change, double share)
{
    double reach =
        change->has_interval ? fmax(-change->low, change->high) : fabs((double)diff_delta(change));
    return reach < fabs((double)change->cost[SIDE_OLD]) * share;
}

bool verdicts_is_negligible(const struct change *change)
{
    if (!diff_is_real(change))
        return change->verdict == VERDICT_NOISE && change->has_interval &&
               is_within(change, VERDICTS_NEGLIGIBLE);
    return fabs((double)diff_delta(change)) <
           fabs((double)change->cost[SIDE_OLD]) * VERDICTS_NEGLIGIBLE;
}

bool verdicts_exceeds_share(const struct metric *metric, const struct change *row, double share)
{
    const struct change *total = &metric->total;
    struct change whole = *total;
    whole.cost[SIDE_OLD] = 0;
    whole.cost[SIDE_NEW] = MIN(total->cost[SIDE_OLD], total->cost[SIDE_NEW]);
    return diff_delta(row) && diff_size(row) >= diff_size(&whole) * share;
}

enum conclusion verdicts_conclude(const struct metric *metric, const struct change *change)
{
    if (verdicts_is_negligible(change))
        return CONCLUSION_NEGLIGIBLE;
    if (change->verdict != VERDICT_NOISE)
        return (enum conclusion)change->verdict;
    return (change->has_interval || metric->drift < REPEATS_RESOLUTION) &&
                   is_within(change, REPEATS_RESOLUTION)
               ? CONCLUSION_STEADY
               : CONCLUSION_CANNOT_TELL;
}

static double base_of(const struct change *change)
{
    return fabs((double)change->cost[change->cost[SIDE_OLD] ? SIDE_OLD : SIDE_NEW]);
}

double verdicts_size_sought(const struct change *change)
{
    return fmax(fabs((double)diff_delta(change)) / base_of(change), REPEATS_RESOLUTION);
}

unsigned verdicts_repeats_needed(const struct metric *metric, const struct change *change)
{
    return repeats_needed(change->error,
                          MIN(metric->side[SIDE_OLD].runs, metric->side[SIDE_NEW].runs),
                          verdicts_size_sought(change) * base_of(change));
}
