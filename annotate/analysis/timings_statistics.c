#include "annotate/analysis/timings_statistics.h"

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
double times_median_margin(const double *sorted, size_t count)
{
    size_t rank = (size_t)MAX(lround(((double)count + 1) / 2 - sqrt((double)count)), 1);
    double low = sorted[rank - 1], high = sorted[count - rank];
    if (count < 2 || low <= 0)
        return NAN;
    return Z_95 * log(high / low) / (2 * normal_deviate(binomial_tail(rank, count)));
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

/* The 97.5th percentile: from a table, and then from its series in 1 / freedom. */
static double student_t(double freedom)
{
    static const double first[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469};
    if (freedom <= (double)COUNT_OF(first))
        return first[(size_t)freedom - 1];
    return Z_95 + (2.37227 + (2.82250 + 2.55585 / freedom) / freedom) / freedom;
}

double times_mean_margin(double mean, double stddev, double count)
{
    return student_t(count - 1) * stddev / (mean * sqrt(count));
}

double times_widen_margin(double margin, double time, double step)
{
    return hypot(margin, step / 2 / time);
}
