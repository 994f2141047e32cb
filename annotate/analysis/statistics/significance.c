#include "annotate/analysis/statistics/significance.h"

#include "annotate/analysis/statistics/distributions.h"
#include "parsers/base/memory.h"

#include <math.h>
#include <string.h>

/* Each count is taken as Poisson. Given their sum, either is then binomial, with a chance that
 * depends only on the two periods and on the ratio of the true costs. */
double significance_p_value(struct sampled before, struct sampled after, double drift)
{
    if (!(before.period > 0 && after.period > 0))
        return 1;
    bool grew = after.samples * after.period > before.samples * before.period;
    struct sampled larger = grew ? after : before, smaller = grew ? before : after;
    /* gprof shares a sample among functions. Rounding towards each other errs towards noise. */
    double hits = floor(larger.samples + 1e-6), misses = fmax(ceil(smaller.samples - 1e-6), 0);
    double odds = (1 + drift) * smaller.period / larger.period;
    if (hits <= misses * odds)
        return 1;
    return fmin(2 * distribution_binomial_tail(hits, misses, odds), 1);
}

bool significance_within_drift(double before, double after, double drift)
{
    return fabs(after - before) <= fmin(fabs(before), fabs(after)) * drift;
}

/* task-clock, in msec, is disturbed less than the times that include waiting or move in ticks. */
bool significance_is_a_moment(double change, const char *unit)
{
    static const struct {
        const char *unit;
        double moment;
    } units[] = {{"seconds", 0.05}, {"msec", 10}, {"ns", 50e6}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(unit, units[i].unit) == 0)
            return fabs(change) < units[i].moment;
    return false;
}
