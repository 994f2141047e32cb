#include "annotate/analysis/diff/runs.h"

#include "annotate/analysis/diff/fairness.h"
#include "annotate/analysis/diff/figures.h"
#include "annotate/analysis/diff/verdicts.h"

#include <math.h>

struct run {
    const struct profile *profile;
    uint32_t number;
    struct counter counter; /* For a metric without places. */
    double total;
    bool is_typical;
};

ARRAY_TYPE(run_list, struct run);

struct runs {
    struct run_list of[SIDES];
    bool paired;
};

static void runs_free(struct runs *runs)
{
    free(runs->of[SIDE_OLD].at);
    free(runs->of[SIDE_NEW].at);
}

static struct metric in_run(const struct metric *metric, enum side side, const struct run *run)
{
    struct metric copy = *metric;
    copy.side[side].profile = run->profile;
    return copy;
}

static void add_total(const void *context, const struct metric *metric, enum side side,
                      struct change *total)
{
    (void)context;
    const struct profile *profile = metric->side[side].profile;
    int64_t totals[LIMIT_EVENTS];
    for (uint32_t id = 0; id < profile->events.count; id++)
        totals[id] = profile->events.at[id].total;
    metric_add(metric, side, totals, total);
}

static void list_counters(struct run_list *list, const struct metric *metric, enum side side,
                          struct run run)
{
    bool is_ratio = metric_is_quotient(metric);
    AUTO_FREE struct counters ratios =
        is_ratio ? figures_of_ratios(run.profile) : (struct counters){0};
    struct counters own = {run.profile->counters.at, run.profile->counters.count, 0};
    struct counters counters = is_ratio ? ratios : own;
    ARRAY_EACH (counter, counters) {
        if (counter->state != COUNTER_COUNTED || strcmp(counter->unit, metric->unit) != 0 ||
            strcmp(counter->name, metric->side[side].name) != 0)
            continue;
        run.counter = *counter;
        run.total = (double)counter->value.units * pow(10, metric->scale - counter->value.scale);
        ARRAY_PUSH(*list, run);
    }
}

static struct run_list list_runs(const struct metric *metric, enum side side)
{
    const struct metric_side *own = &metric->side[side];
    struct run_list list = {0};
    if (!own->counted)
        return list;
    AUTO_FREE struct study_repeats repeats = study_repeats(own->study, own->profile);
    ARRAY_EACH (repeat, repeats) {
        struct run run = {.profile = repeat->profile, .number = repeat->number};
        if (own->event == NO_ID) {
            list_counters(&list, metric, side, run);
            continue;
        }
        struct metric one = in_run(metric, side, &run);
        struct change total = {0};
        add_total(NULL, &one, side, &total);
        metric_settle(metric, &total);
        run.total = (double)total.cost[side];
        ARRAY_PUSH(list, run);
    }
    return list;
}

static bool pair_off(const struct metric *metric, const struct runs *runs)
{
    const struct study *before = metric->side[SIDE_OLD].study,
                       *after = metric->side[SIDE_NEW].study;
    uint32_t count = runs->of[SIDE_OLD].count;
    if (count < 2 || count != runs->of[SIDE_NEW].count || !study_was_in_turn(before, after))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (runs->of[SIDE_OLD].at[i].number != runs->of[SIDE_NEW].at[i].number)
            return false;
    return true;
}

struct ranked {
    double key, total;
    uint32_t id;
};

static int lowest_first(const void *a, const void *b)
{
    const struct ranked *left = a, *right = b;
    int order = ORDER(left->key, right->key);
    order = order ? order : ORDER(left->total, right->total);
    return order ? order : ORDER(left->id, right->id);
}

/* Pairs are set aside by their difference, and other runs by their own total. The runs in one file
 * of perf stat's all count. */
static void choose_typical(struct runs *runs, enum side side)
{
    struct run_list list = runs->of[side];
    AUTO_FREE ARRAY(struct ranked) order = {0};
    for (uint32_t id = 0; id < list.count; id++) {
        double before = runs->of[runs->paired ? SIDE_OLD : side].at[id].total;
        double after = runs->of[runs->paired ? SIDE_NEW : side].at[id].total;
        ARRAY_PUSH(order, (struct ranked){after - before, before, id});
    }
    ARRAY_SORT(order, lowest_first);
    bool is_one_file = list.count && list.at->profile == list.at[list.count - 1].profile;
    size_t cut = is_one_file ? 0 : repeats_trimmed(list.count);
    for (size_t rank = cut; rank < order.count - cut; rank++)
        list.at[order.at[rank].id].is_typical = true;
}

static struct runs runs_of(const struct metric *metric)
{
    struct runs runs = {.of = {list_runs(metric, SIDE_OLD), list_runs(metric, SIDE_NEW)}};
    runs.paired = pair_off(metric, &runs);
    choose_typical(&runs, SIDE_OLD);
    choose_typical(&runs, SIDE_NEW);
    return runs;
}

static enum repeats_design design_of(const struct metric *metric)
{
    return metric->paired ? REPEATS_PAIRED : metric->is_time ? REPEATS_DRIFTING : REPEATS_APART;
}

/* Fills one side of the rows with their means, and returns each row's cost in each run. The caller
 * frees that. */
static double *measure_side(const struct metric *metric, enum side side, struct run_list runs,
                            runs_adder *add, const void *context, struct change *rows,
                            uint32_t count)
{
    double *values = memory_zeroed((size_t)count * runs.count, sizeof *values), typical = 0;
    AUTO_FREE long double *sums = memory_zeroed(count, sizeof *sums);
    AUTO_FREE struct change *own = memory_zeroed(count, sizeof *own);
    ARRAY_EACH (run, runs)
        typical += run->is_typical;
    ARRAY_EACH (run, runs) {
        struct metric one = in_run(metric, side, run);
        memset(own, 0, count * sizeof *own);
        add(context, &one, side, own);
        for (uint32_t i = 0; i < count; i++) {
            if (run->is_typical) {
                sums[i] += (long double)own[i].cost[side];
                rows[i].samples[side] += own[i].samples[side] / typical;
                rows[i].over[side] += own[i].over[side] / typical;
                rows[i].under[side] += own[i].under[side] / typical;
            }
            metric_settle(metric, &own[i]);
            values[(size_t)i * runs.count + (size_t)(run - runs.at)] = (double)own[i].cost[side];
        }
    }
    /* What one row loses to rounding goes to the next, so that they add up to the rounded total. */
    long double owed = 0;
    for (uint32_t i = 0; runs.count && i < count; i++) {
        long double whole = floorl((sums[i] + owed) / typical + 0.5L);
        owed += sums[i] - whole * typical;
        rows[i].cost[side] = metric_units(whole);
        metric_settle(metric, &rows[i]);
    }
    return values;
}

/* Samples fall among the rows at random, and so do the counts of a program that varies: a few runs
 * can agree better than that only by luck. The total has no such chance in it. */
static void allow_for_counting(struct repeats *repeats, const struct metric *metric,
                               const struct change *row, enum side side)
{
    if (metric->tested)
        repeats->step = verdicts_period(metric, row, side);
    else if (metric->varies && !metric_is_quotient(metric))
        repeats->step = 1;
    double cost = fabs((double)row->cost[side]), whole = fabs((double)metric->total.cost[side]);
    repeats->least_error = cost < whole ? sqrt(cost * (1 - cost / whole) * repeats->step) : 0;
    repeats->step /= sqrt((double)repeats->count);
}

void runs_measure(const struct metric *metric, runs_adder *add, const void *context,
                  struct change *rows, uint32_t count)
{
    if (metric->side[SIDE_OLD].runs == 1 && metric->side[SIDE_NEW].runs == 1) {
        add(context, metric, SIDE_OLD, rows);
        add(context, metric, SIDE_NEW, rows);
        verdicts_judge_rows(metric, rows, count);
        return;
    }
    AUTO(runs) runs = runs_of(metric);
    AUTO_FREE double *before =
        measure_side(metric, SIDE_OLD, runs.of[SIDE_OLD], add, context, rows, count);
    AUTO_FREE double *after =
        measure_side(metric, SIDE_NEW, runs.of[SIDE_NEW], add, context, rows, count);
    if (!metric->repeated) {
        verdicts_judge_rows(metric, rows, count);
        return;
    }
    AUTO_FREE struct evidence *evidence = memory_zeroed(count, sizeof *evidence);
    for (size_t i = 0; i < count; i++) {
        struct repeats sides[SIDES];
        for (enum side side = 0; side < SIDES; side++) {
            size_t width = runs.of[side].count;
            sides[side] = (struct repeats){
                .count = width, .values = (side == SIDE_OLD ? before : after) + i * width};
            allow_for_counting(&sides[side], metric, &rows[i], side);
        }
        evidence[i] = repeats_weigh(sides, design_of(metric));
    }
    verdicts_judge_repeats(metric, rows, evidence, count);
}

/* perf stat -r gives the standard error of the mean. Beside it, some releases, such as 6.1, print
 * the count of the last run and not that mean; only the elapsed time is sure to be one. */
static struct repeats repeats_of_counter(const struct metric *metric, struct run_list runs,
                                         double *values)
{
    const struct counter *first = &runs.at->counter;
    struct repeats repeats = {.count = runs.count, .values = values};
    for (uint32_t i = 0; i < runs.count; i++)
        values[i] = runs.at[i].total;
    if (runs.count == 1)
        repeats = (struct repeats){
            .count = first->repeats,
            .mean = runs.at->total,
            .deviation = fabs(runs.at->total) * first->error_percent / 100 * sqrt(first->repeats),
            .mean_is_one_run = strcmp(first->name, "elapsed") != 0,
        };
    repeats.step = *metric->unit ? 0 : 1;
    return repeats;
}

static void measure_counter(struct metric *metric, const struct runs *runs)
{
    AUTO(arena) arena = {0};
    struct repeats sides[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        struct run_list list = runs->of[side];
        long double sum = 0, typical = 0;
        ARRAY_EACH (run, list) {
            sum += run->is_typical ? run->total : 0;
            typical += run->is_typical;
        }
        if (list.count && list.at->profile != list.at[list.count - 1].profile)
            metric->total.cost[side] = metric_units(sum / typical);
        if (metric->repeated)
            sides[side] =
                repeats_of_counter(metric, list, arena_alloc(&arena, list.count, sizeof(double)));
    }
    if (!metric->repeated) {
        verdicts_judge(metric, &metric->total);
        return;
    }
    struct evidence evidence = repeats_weigh(sides, design_of(metric));
    verdicts_judge_repeats(metric, &metric->total, &evidence, 1);
}

void runs_measure_total(struct metric *metric)
{
    AUTO(runs) runs = runs_of(metric);
    bool has_counter = false;
    for (enum side side = 0; side < SIDES; side++) {
        struct run_list list = runs.of[side];
        struct metric_side *own = &metric->side[side];
        own->runs = list.count == 1 ? MAX(list.at->counter.repeats, 1) : list.count;
        has_counter |= own->profile && own->event == NO_ID;
        ARRAY_EACH (run, list) {
            int64_t total = metric_units(run->total);
            own->lowest = run == list.at ? total : MIN(own->lowest, total);
            own->highest = run == list.at ? total : MAX(own->highest, total);
        }
        metric->varies |= own->lowest != own->highest;
    }
    metric->repeated = metric->side[SIDE_OLD].runs > 1 && metric->side[SIDE_NEW].runs > 1 &&
                       !fairness_periods_differ(metric);
    metric->paired = metric->repeated && runs.paired;
    if (has_counter) {
        measure_counter(metric, &runs);
        return;
    }
    struct change total = metric->total = (struct change){0};
    runs_measure(metric, add_total, NULL, &total, 1);
    metric->total = total;
}
