#include "annotate/analysis/statistics/times.h"

#include "parsers/base/memory.h"

#include <math.h>

#define Z_95 1.959964

double times_median(const double *sorted, size_t count)
{
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

/* The normal deviate with this probability above it, which is at most a half. */
static double normal_deviate(double tail)
{
    enum {
        HALVINGS = 50
    };
    double low = 0, high = 10;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > tail ? &low : &high) = middle;
    }
    return low;
}

/* The chance of fewer than `heads` heads in `tosses` tosses of a fair coin. */
static double binomial_tail(size_t heads, size_t tosses)
{
    double sum = 0, log_term = -(double)tosses * M_LN2;
    for (size_t i = 0; i < heads; i++) {
        sum += exp(log_term);
        log_term += log((double)(tosses - i) / (double)(i + 1));
    }
    return sum;
}

/* Two order statistics enclose the median with a known chance, whatever the distribution. Their
 * distance, over the normal deviate of that chance, is the median's standard error. */
struct uncertainty times_median_uncertainty(const double *sorted, size_t count)
{
    size_t rank = (size_t)MAX(lround(((double)count + 1) / 2 - sqrt((double)count)), 1);
    double low = sorted[rank - 1], high = sorted[count - rank];
    if (count < 2 || low <= 0)
        return (struct uncertainty){NAN, INFINITY};
    double deviate = normal_deviate(binomial_tail(rank, count));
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

/* The 97.5th percentile: between the entries of a table, and then from its series. */
static double student_t(double freedom)
{
    static const double table[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469};
    const size_t entries = COUNT_OF(table);
    if (freedom >= (double)entries)
        return Z_95 + (2.37227 + (2.82250 + 2.55585 / freedom) / freedom) / freedom;
    freedom = MAX(freedom, 1);
    size_t below = (size_t)freedom;
    /* Its logarithm is nearly a straight line in 1 / freedom. */
    double along = (freedom - (double)below) * (double)(below + 1) / freedom;
    return table[below - 1] * pow(table[below] / table[below - 1], along);
}

/* The error of a sum, with the degrees of freedom of Welch and Satterthwaite. */
static struct uncertainty combine(struct uncertainty a, struct uncertainty b)
{
    double error = hypot(a.error, b.error);
    double divisor = pow(a.error, 4) / a.freedom + pow(b.error, 4) / b.freedom;
    return (struct uncertainty){error, divisor > 0 ? pow(error, 4) / divisor : INFINITY};
}

struct uncertainty times_add_rounding(struct uncertainty uncertainty, double time, double step)
{
    return combine(uncertainty, (struct uncertainty){step / sqrt(12) / time, INFINITY});
}

double times_ratio_margin(struct uncertainty first, struct uncertainty second)
{
    struct uncertainty both = combine(first, second);
    return isfinite(both.error) ? exp(student_t(both.freedom) * both.error) : NAN;
}
