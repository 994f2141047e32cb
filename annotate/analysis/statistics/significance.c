#include "annotate/analysis/statistics/significance.h"

#include "annotate/analysis/statistics/distributions.h"
#include "parsers/base/decimal.h"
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

bool significance_is_noise(struct sampled before, struct sampled after, double drift)
{
    return significance_p_value(before, after, drift) >= SIGNIFICANCE_LEVEL;
}

/* The scheduler can put this much into a short run's time. It disturbs task-clock, in msec, less
 * than the times that include waiting or that move in ticks. */
static bool is_a_moment(double change, const char *unit)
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

/* A plain count is also allowed the chance that three context switches have of being five. */
bool significance_once_is_noise(int64_t before, int64_t after, int scale, const char *unit)
{
    double low = (double)MIN(before, after), high = (double)MAX(before, after);
    if (!*unit && !scale && low >= 0)
        return significance_is_noise((struct sampled){low, 1}, (struct sampled){high, 1},
                                     SIGNIFICANCE_MOST_DRIFT);
    return is_a_moment(decimal_to_double((struct decimal){after - before, scale}), unit) ||
           high <= low * (1 + SIGNIFICANCE_MOST_DRIFT);
}

struct interval significance_interval(double ratio, struct uncertainty first,
                                      struct uncertainty second)
{
    struct uncertainty both = times_combine(first, second);
    double margin = exp(distribution_student_975(both.freedom) * both.error);
    return isfinite(margin) ? (struct interval){ratio / margin, ratio * margin}
                            : (struct interval){NAN, NAN};
}

bool significance_interval_is_noise(struct interval ratio)
{
    return ratio.low <= 1 && ratio.high >= 1;
}
