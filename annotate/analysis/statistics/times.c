#include "annotate/analysis/statistics/times.h"

#include "annotate/analysis/statistics/distributions.h"
#include "parsers/base/memory.h"

#include <math.h>

double times_median(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

/* Two order statistics enclose the median with a known chance, whatever the distribution. Their
 * distance, over the normal deviate of that chance, is the median's standard error. */
struct uncertainty times_median_uncertainty(const double *sorted, size_t count)
{
    size_t rank = (size_t)MAX(lround(((double)count + 1) / 2 - sqrt((double)count)), 1);
    double low = sorted[rank - 1], high = sorted[count - rank];
    if (count < 2 || low <= 0)
        return (struct uncertainty){NAN, INFINITY};
    double outside = distribution_binomial_tail((double)(count - rank + 1), (double)(rank - 1), 1);
    double deviate = distribution_normal_deviate(outside);
    return (struct uncertainty){log(high / low) / (2 * deviate), INFINITY};
}

double times_tick(const double *sorted, size_t count, double printed_step)
{
    size_t distinct = 1;
    double tick = INFINITY;
    for (size_t i = 1; i < count; i++) {
        double gap = sorted[i] - sorted[i - 1];
        if (gap > printed_step * 1.5) {
            distinct++;
            tick = MIN(tick, gap);
        }
    }
    if (distinct < 2 || distinct * 2 > count)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(remainder(sorted[i], tick)) > tick / 100)
            return 0;
    return tick;
}

struct uncertainty times_mean_uncertainty(double mean, double stddev, double count)
{
    return (struct uncertainty){count < 2 ? NAN : stddev / (mean * sqrt(count)), count - 1};
}

struct uncertainty times_combine(struct uncertainty a, struct uncertainty b)
{
    double error = hypot(a.error, b.error);
    double divisor = pow(a.error, 4) / a.freedom + pow(b.error, 4) / b.freedom;
    return (struct uncertainty){error, divisor > 0 ? pow(error, 4) / divisor : INFINITY};
}

struct uncertainty times_add_rounding(struct uncertainty uncertainty, double time, double step)
{
    return times_combine(uncertainty, (struct uncertainty){step / sqrt(12) / time, INFINITY});
}

double times_ratio_margin(struct uncertainty first, struct uncertainty second)
{
    struct uncertainty both = times_combine(first, second);
    double margin = exp(distribution_student_deviate(0.05, both.freedom) * both.error);
    return isfinite(margin) ? margin : NAN;
}
