#include "annotate/view/diff/headline.h"

#include "annotate/analysis/statistics/significance.h"
#include "annotate/view/diff/scaling.h"
#include "annotate/view/words/numbers.h"
#include "parsers/model/waits.h"

#include <math.h>

/* A clock that moved less is no news, unless that is beyond its noise. */
#define NOTABLE_MOVE 0.05
#define NOTABLE_WAIT 0.1 /* In seconds. */

/* By enum conclusion. */
static const char *const words[] = {"No change",   "Better",    "Worse",
                                    "Cannot tell", "No change", "No real change"};

static const char *basis_words(struct arena *arena, const struct metric *metric)
{
    uint32_t before = metric->side[SIDE_OLD].runs, after = metric->side[SIDE_NEW].runs;
    const char *interval = diff_interval_words(arena, &metric->total);
    if (!metric->repeated && (metric_is_exact(metric) || metric->drift < SIGNIFICANCE_DRIFT))
        return NULL;
    if (!metric->repeated)
        return arena_printf(arena, "%s is weak evidence%s",
                            before == after ? "One run on each side" : "One run on a side",
                            metric->is_time ? " about time" : "");
    return arena_printf(arena, "From %s%s%s%s",
                        metric->paired ? arena_printf(arena, "%u pairs of runs in turn", before)
                                       : arena_printf(arena, "%u and %u runs", before, after),
                        *interval ? ": " : "", interval, *interval ? ", with 99% confidence" : "");
}

static const struct metric *first_metric(const struct run_diff *diff,
                                         bool (*fits)(const struct metric *metric))
{
    if (fits(diff->chosen.at[0].metric))
        return diff->chosen.at[0].metric;
    ARRAY_EACH (metric, diff->metrics)
        if (metric_is_shared(metric) && fits(metric))
            return metric;
    return NULL;
}

static bool counts_instructions(const struct metric *metric)
{
    return !metric->sampled && metric->total.cost[SIDE_OLD] > 0 &&
           event_type_of(span_of(metric->name))->role == ROLE_INSTRUCTIONS;
}

static bool is_clock(const struct metric *metric)
{
    return metric->is_time && !producer_has(metric->producer, TRAIT_TIMES_CALLS) &&
           metric->kind == MEASURE_EVENT && metric->total.cost[SIDE_OLD] > 0;
}

static double growth_of(const struct metric *metric)
{
    return (double)diff_delta(&metric->total) / (double)metric->total.cost[SIDE_OLD];
}

static const char *move_words(struct arena *arena, const struct metric *metric)
{
    enum conclusion conclusion = verdicts_conclude(metric, &metric->total);
    bool stayed = conclusion == CONCLUSION_SAME || conclusion >= CONCLUSION_STEADY;
    const char *move = stayed
                           ? "stayed the same"
                           : arena_printf(arena, "%s (%s)", growth_of(metric) > 0 ? "rose" : "fell",
                                          diff_growth_words(arena, growth_of(metric)));
    return arena_printf(arena, "%s's %s %s", metric->producer->name, metric->name, move);
}

static bool add_disagreement(struct value *notes, const struct run_diff *diff)
{
    const struct metric *count = first_metric(diff, counts_instructions);
    const struct metric *clock = first_metric(diff, is_clock);
    if (!count || !clock)
        return false;
    bool count_moved = diff_is_real(&count->total) && !verdicts_is_negligible(&count->total);
    bool clock_moved = diff_is_real(&clock->total) || fabs(growth_of(clock)) >= NOTABLE_MOVE;
    bool is_steady = verdicts_conclude(clock, &clock->total) >= CONCLUSION_STEADY;
    if (clock_moved ? count_moved && growth_of(count) * growth_of(clock) > 0
                    : !(is_steady && count_moved && fabs(growth_of(count)) >= REPEATS_RESOLUTION))
        return false;
    const char *judgement =
        clock->paired && (is_steady || diff_is_real(&clock->total))
            ? "Repeats bear the clock out: time also goes to cache misses and the kernel"
        : diff_is_real(&clock->total) ? "A busier machine can do that, and so can cache misses; "
                                        "'linelight compare' tells which"
                                      : "The clock's move is within its noise, so go by the count";
    struct arena *arena = value_arena(notes);
    value_add_printf(notes, NULL, "Counts and clocks disagree: %s, but %s. %s.",
                     move_words(arena, count), move_words(arena, clock), judgement);
    return true;
}

/* Where a count ranks, the repeats were made for the clock. */
static void add_clock(struct value *notes, const struct run_diff *diff)
{
    const struct metric *clock = first_metric(diff, is_clock);
    if (!clock || !clock->repeated || diff->chosen.at[0].metric->is_time)
        return;
    struct arena *arena = value_arena(notes);
    enum conclusion conclusion = verdicts_conclude(clock, &clock->total);
    bool needs_more = conclusion == CONCLUSION_CANNOT_TELL;
    value_add_printf(notes, NULL, "%s by %s's %s (%s). %s%s%s.", words[conclusion],
                     clock->producer->name, clock->name, diff_growth_words(arena, growth_of(clock)),
                     basis_words(arena, clock), needs_more ? "; " : "",
                     needs_more ? diff_repeats_words(arena, clock, &clock->total) : "");
}

static bool tells_of_waiting(const struct metric *metric)
{
    double seconds =
        fabs(decimal_to_double((struct decimal){diff_delta(&metric->total), metric->scale})) *
        event_seconds_per(metric->unit);
    return (strcmp(metric->name, COUNTER_BLOCKED) == 0 || strcmp(metric->name, EVENT_DELAY) == 0) &&
           seconds >= NOTABLE_WAIT && diff_is_real(&metric->total);
}

/* Neither counts nor CPU time see a sleep come or go. */
static void add_waiting(struct value *notes, const struct run_diff *diff,
                        const struct wording *wording)
{
    const struct metric *metric = first_metric(diff, tells_of_waiting);
    if (!metric || producer_has(wording->metric->producer, TRAIT_TIMES_CALLS) ||
        metric == wording->metric)
        return;
    const char *times[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        times[side] = arena_printf(
            wording->arena, "%.2f s",
            decimal_to_double((struct decimal){metric->total.cost[side], metric->scale}) *
                event_seconds_per(metric->unit));
    value_add_printf(notes, NULL, "That leaves out waiting, which %s: %s's %s went from %s to %s.",
                     diff_delta(&metric->total) > 0 ? "grew" : "fell", metric->producer->name,
                     metric->name, times[SIDE_OLD], times[SIDE_NEW]);
}

/* Where repeats let a clock rank, the count is still the sharper figure. */
static void add_count(struct value *notes, const struct run_diff *diff)
{
    const struct metric *count = first_metric(diff, counts_instructions);
    const struct metric *rank = diff->chosen.at[0].metric;
    if (count && rank->is_time && rank->repeated)
        value_add_printf(notes, NULL, "Beside that, %s.", move_words(value_arena(notes), count));
}

static void add_advice(struct value *notes, const struct metric *metric)
{
    if (metric->total.has_interval) {
        const char *advice = diff_repeats_words(value_arena(notes), metric, &metric->total);
        value_add_printf(notes, NULL, "A%s.", advice + 1);
        return;
    }
    value_add_printf(notes, NULL,
                     "Single runs may differ by %.0f%%%s. About 10 repeats ('linelight compare') "
                     "would measure how far these do.",
                     metric->drift * 100, metric->tested ? ", and by the chance of sampling" : "");
}

static void add_sure_rows(struct value *notes, const struct run_diff *diff)
{
    uint32_t count = 0;
    for (uint32_t id = 0; diff->comparison && id < diff->comparison->functions.count; id++) {
        const struct change *change = &diff->chosen.at[0].changes.functions[id];
        count += diff_is_real(change) && verdicts_matters(diff->comparison->metric, change);
    }
    if (count)
        value_add_printf(notes, NULL, "The cost of %s did change.",
                         number_counted(value_arena(notes), count, "function"));
}

void headline_add(struct value *to, const struct run_diff *diff, const struct wording *wording)
{
    const struct metric *metric = wording->metric;
    const struct change *total = &metric->total;
    struct arena *arena = wording->arena;
    enum conclusion conclusion = verdicts_conclude(metric, total);
    diff_add_verdict(to, diff_shown_verdict(total));
    value_add_text(to, "word", words[conclusion]);
    value_add_bool(to, "same", total->verdict == VERDICT_SAME);
    value_add_text(to, "tool", metric->producer->name);
    value_add_text(to, "event", diff_with_unit(wording, metric->name));
    value_add_text(to, "old", diff_cost_words(wording, total->cost[SIDE_OLD]));
    value_add_text(to, "new", diff_cost_words(wording, total->cost[SIDE_NEW]));
    value_add_text(to, "delta", diff_delta_words(wording, diff_delta(total)));
    value_add_text(to, "ratio", diff_ratio_words(arena, total));
    if (metric->tested && !metric->repeated && strcmp(metric->name, "samples") != 0 &&
        event_unit_tells_samples(metric->unit))
        value_add_printf(to, "samples", "%s and %s",
                         number_count(arena, llround(total->samples[SIDE_OLD])),
                         number_counted(arena, llround(total->samples[SIDE_NEW]), "sample"));
    else
        value_add_null(to, "samples");
    value_add_text(to, "basis", basis_words(arena, metric));

    struct value *notes = value_add_list(to, "notes");
    if (strcmp(metric->name, "elapsed") != 0)
        add_waiting(notes, diff, wording);
    if (!add_disagreement(notes, diff)) {
        add_clock(notes, diff);
        add_count(notes, diff);
    }
    if (conclusion == CONCLUSION_CANNOT_TELL)
        add_advice(notes, metric);
    if (conclusion >= CONCLUSION_CANNOT_TELL)
        add_sure_rows(notes, diff);
    scaling_add_notes(notes, diff);
}
