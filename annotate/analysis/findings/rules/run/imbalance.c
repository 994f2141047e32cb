/* One thread does the work while the others idle. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/query/timeline.h"

enum {
    PERIODS = 50
};
static const double LEAST_LEAD = 2;    /* Its cost over that of the next thread. */
static const double MOST_HELP = 0.25;  /* The others' cost over its own, while it is alone. */
static const double LEAST_ALONE = 0.4; /* Of the run. */

struct period {
    double own, others, highest;
};

static bool is_alone(const struct period *period)
{
    return period->others < MOST_HELP * period->own;
}

/* What a filter left out would pass for idleness. */
static bool is_whole(const struct profile *profile)
{
    struct span filter = span_of(profile_fact(profile, FACT_FILTER));
    return !span_contains(filter, "--focus ") && !span_contains(filter, "--ignore ") &&
           !span_contains(filter, "--thread ");
}

static const char *thread_name(const struct inquiry *inquiry, struct thread thread)
{
    if (!thread.tid)
        return thread.name;
    return *thread.name ? arena_printf(inquiry->arena, "%u (%s)", thread.tid, thread.name)
                        : arena_printf(inquiry->arena, "%u", thread.tid);
}

static struct spot spot_when_alone(const struct thread_costs *costs,
                                   const struct timeline *timeline, const struct period *periods)
{
    const struct profile *profile = costs->part->profile;
    AUTO_FREE bool *counted = memory_zeroed(profile->label_sets.count, sizeof *counted);
    for (uint32_t id = 0; id < profile->label_sets.count; id++) {
        uint32_t period = timeline_period(timeline, profile->label_sets.at[id].time);
        counted[id] = period < timeline->periods && is_alone(&periods[period]);
    }
    AUTO_FREE struct thread_place *hottest = thread_costs_hottest(costs, counted);
    return (struct spot){hottest[costs->ranked.at->id].function,
                         hottest[costs->ranked.at->id].line};
}

/* The run's length is taken as the sum of each period's costliest thread, so that waiting for a
 * core on a busy machine changes nothing. */
static void judge(struct inquiry *inquiry, const struct thread_costs *costs)
{
    const struct thread_cost *busiest = costs->ranked.at, *next = busiest + 1;
    AUTO(timeline) timeline = timeline_of(costs, PERIODS);
    struct period periods[PERIODS] = {0};
    ARRAY_EACH (cell, timeline.cells) {
        struct period *period = &periods[cell->period];
        *(cell->thread == busiest->id ? &period->own : &period->others) += cell->count;
        period->highest = MAX(period->highest, cell->count);
    }
    double alone = 0, length = 0;
    for (uint32_t i = 0; i < timeline.periods; i++) {
        alone += is_alone(&periods[i]) ? periods[i].own : 0;
        length += periods[i].highest;
    }
    if (alone < LEAST_ALONE * length || !thread_costs_have_team(costs))
        return;
    double share = measure_share(costs->measure, inquiry->tally, busiest->costs);
    struct spot spot = spot_when_alone(costs, &timeline, periods);
    SAY(inquiry, "Thread %s has %s, the next only %s", thread_name(inquiry, busiest->thread),
        sentence_share(inquiry, costs->measure, share),
        sentence_percent(inquiry, measure_share(costs->measure, inquiry->tally, next->costs)));
    if (timeline.width)
        SAY(inquiry, ", and works alone for %s of the run",
            sentence_percent(inquiry, alone / length));
    if (spot.line != UNKNOWN)
        SAY(inquiry, "; its costliest line is %s", sentence_line(inquiry, spot.line));
    else if (spot.function != UNKNOWN)
        SAY(inquiry, "; its costliest function is %s", sentence_function(inquiry, spot.function));
    inquiry_add(inquiry, share * alone / (double)busiest->count, spot);
}

static void seek(struct inquiry *inquiry)
{
    const struct measure *measure =
        measures_find_where(inquiry->measures, inquiry->cost, threads_are_known);
    double samples;
    if (!inquiry_has_shares(inquiry, measure) ||
        inquiry_has_trait(inquiry, measure, TRAIT_TIMES_CALLS) ||
        (tally_samples(inquiry->tally, inquiry->tally->totals, measure->column, &samples) &&
         samples < TRUSTED_SAMPLES))
        return;
    AUTO(thread_costs) costs = thread_costs_of(inquiry->tally, measure);
    const struct thread_cost *ranked = costs.ranked.at;
    if (costs.ranked.count > 1 && ranked->id != UNKNOWN && is_whole(costs.part->profile) &&
        (double)ranked->count >= LEAST_LEAD * (double)ranked[1].count)
        judge(inquiry, &costs);
}

const struct rule rule_imbalance = {
    .kind = "imbalance",
    .hint = "Share the work out evenly: cut it into smaller pieces, which idle threads take.",
    .seek = seek,
};
