/* Times may differ a thousandfold, so their logarithms are compared. */
#include "annotate/analysis/timings/verdict.h"

#include "annotate/analysis/statistics/significance.h"

#include <math.h>

/* False if the row does not say how its runs vary. */
static bool describe(const struct timing *all, const struct timing_row *row, struct arena *arena,
                     struct repeats *repeats)
{
    if (row->runs < 2 || isnan(row->stddev_ms) || !(row->mean_ms > 0))
        return false;
    *repeats = (struct repeats){.count = row->runs,
                                .mean = log(row->median_ms),
                                .deviation = row->stddev_ms / row->mean_ms,
                                .is_logarithm = true,
                                .step = row->step_ms / row->median_ms};
    if (!row->sorted_ms.count || row->sorted_ms.at[0] <= 0)
        return true;
    double *values = arena_alloc(arena, row->ids.count, sizeof *values);
    for (uint32_t i = 0; i < row->ids.count; i++)
        values[i] = log(all[row->ids.at[i]].ms);
    repeats->values = values;
    return true;
}

/* Saved runs say so. In a log, both must have had their turn before either has its next. */
static bool took_turns(const struct timing *all, struct id_list own, struct id_list other)
{
    if (own.count != other.count)
        return false;
    const char *pairing = all[own.at[0]].pairing;
    bool is_saved_so = pairing != NULL, alternates = true;
    for (uint32_t i = 0; i < own.count; i++) {
        is_saved_so &= span_equal(span_of(pairing), span_of(all[own.at[i]].pairing)) &&
                       span_equal(span_of(pairing), span_of(all[other.at[i]].pairing));
        alternates &= !i || MAX(own.at[i - 1], other.at[i - 1]) < MIN(own.at[i], other.at[i]);
    }
    return is_saved_so || alternates;
}

static bool includes_zero(struct interval interval)
{
    return interval.low <= 0 && interval.high >= 0;
}

static struct interval interval_of(const struct evidence *evidence)
{
    struct interval interval = repeats_interval(evidence, SIGNIFICANCE_LEVEL);
    double near = evidence->nearest[SIDE_NEW] - evidence->nearest[SIDE_OLD];
    double far = evidence->farthest[SIDE_NEW] - evidence->farthest[SIDE_OLD];
    double drift = copysign(log1p(SIGNIFICANCE_MOST_DRIFT), near);
    if (includes_zero(interval) && fabs(near) > fabs(drift))
        return (struct interval){fmin(near - drift, far + drift), fmax(near - drift, far + drift)};
    return interval;
}

void verdict_on_timing(const struct timing *all, struct timing_row *row)
{
    AUTO(arena) arena = {0};
    struct repeats sides[SIDES];
    row->likeliest = row->speedup;
    if (!describe(all, row->against, &arena, &sides[SIDE_OLD]) ||
        !describe(all, row, &arena, &sides[SIDE_NEW])) {
        row->is_noise = significance_within_drift(1, row->speedup, SIGNIFICANCE_MOST_DRIFT);
        return;
    }
    row->paired = sides[SIDE_OLD].values && sides[SIDE_NEW].values &&
                  took_turns(all, row->ids, row->against->ids);
    struct evidence evidence =
        repeats_weigh(sides, row->paired ? REPEATS_PAIRED : REPEATS_DRIFTING);
    struct interval interval = interval_of(&evidence);
    row->is_noise = includes_zero(interval);
    row->interval = (struct interval){exp(-interval.high), exp(-interval.low)};
    row->likeliest = fmin(fmax(row->speedup, row->interval.low), row->interval.high);
    row->size_sought = fmax(fabs(1 / row->likeliest - 1), REPEATS_RESOLUTION);
    if (row->is_noise)
        row->runs_needed = repeats_needed(evidence.uncertainty.error,
                                          MIN(row->runs, row->against->runs), row->size_sought);
}
