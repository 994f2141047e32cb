#include "annotate/analysis/statistics/distributions.h"

#include "parsers/base/memory.h"

#include <math.h>

/* With so many samples on each side, the normal curve is as good as the exact sum. */
#define MANY_SAMPLES 1e5
#define NEGLIGIBLE 1e-12
#define Z_975 1.959964

enum {
    HALVINGS = 50
};

static double log_factorial(double n)
{
    int sign;
    return lgamma_r(n + 1, &sign);
}

double distribution_binomial_tail(double hits, double misses, double odds)
{
    double trials = hits + misses, chance = odds / (1 + odds);
    double z = (hits - 0.5 - trials * chance) / sqrt(trials * chance / (1 + odds));
    if (fmin(hits, misses) > MANY_SAMPLES || trials > MANY_SAMPLES * MANY_SAMPLES)
        return erfc(z / M_SQRT2) / 2;

    double term = exp(log_factorial(trials) - log_factorial(hits) - log_factorial(misses) +
                      hits * log(odds) - trials * log1p(odds));
    double sum = term;
    for (long more = 0; (double)more < misses && term > sum * NEGLIGIBLE; more++) {
        term *= odds * (misses - (double)more) / (hits + (double)more + 1);
        sum += term;
    }
    return sum;
}

double distribution_normal_deviate(double tail)
{
    double low = 0, high = 10;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > tail ? &low : &high) = middle;
    }
    return low;
}

/* Between the entries of a table, and then from its series. */
double distribution_student_975(double freedom)
{
    static const double table[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469};
    const size_t entries = COUNT_OF(table);
    if (freedom >= (double)entries)
        return Z_975 + (2.37227 + (2.82250 + 2.55585 / freedom) / freedom) / freedom;
    freedom = MAX(freedom, 1);
    size_t below = (size_t)freedom;
    /* Its logarithm is nearly a straight line in 1 / freedom. */
    double along = (freedom - (double)below) * (double)(below + 1) / freedom;
    return table[below - 1] * pow(table[below] / table[below - 1], along);
}
