#include "annotate/analysis/statistics/distributions.h"

#include <math.h>

/* With so many samples on each side, the normal curve is as good as the exact sum. */
#define MANY_SAMPLES 1e5
#define NEGLIGIBLE 1e-12

enum {
    HALVINGS = 50,
    MOST_TERMS = 2000,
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

/* The regularised incomplete beta function, as a continued fraction. `rest` is 1 - x. */
static double incomplete_beta(double a, double b, double x, double rest)
{
    double front = exp(log_factorial(a + b - 1) - log_factorial(a) - log_factorial(b - 1) +
                       a * log(x) + b * log(rest));
    double upper = 1, lower = 0, fraction = 1;
    for (int step = 1; step < MOST_TERMS; step++) {
        double m = floor(step / 2.0);
        double term =
            x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + step - 1) * (a + step));
        lower = 1 / (1 + term * lower);
        upper = 1 + term / upper;
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < NEGLIGIBLE)
            break;
    }
    return front / fraction;
}

double distribution_student_tails(double t, double freedom)
{
    if (freedom > MANY_SAMPLES || isinf(t * t))
        return erfc(fabs(t) / M_SQRT2);
    double x = freedom / (freedom + t * t), rest = t * t / (freedom + t * t);
    /* The fraction settles quickly only on the near side of the mean. */
    return x < (freedom + 2) / (freedom + 5) ? incomplete_beta(freedom / 2, 0.5, x, rest)
                                             : 1 - incomplete_beta(0.5, freedom / 2, rest, x);
}

/* By secants, as the logarithms of t and of its tails lie on a gentle curve. */
double distribution_student_deviate(double tails, double freedom)
{
    double at = log(-2 * log(tails / 2)) / 2, before = at - 0.1;
    double missed = log(distribution_student_tails(exp(before), freedom) / tails);
    for (int i = 0; i < HALVINGS && fabs(at - before) > 1e-9; i++) {
        double miss = log(distribution_student_tails(exp(at), freedom) / tails);
        double step = miss * (at - before) / (miss - missed);
        before = at;
        missed = miss;
        at -= step;
    }
    return exp(at);
}
