/* Each count is taken as Poisson. Given their sum, either is then binomial, with a chance that
 * depends only on the two periods and on the ratio of the true costs. */
#include "annotate/analysis/statistics/significance.h"

#include <math.h>

/* With so many samples on each side, the normal curve is as good as the exact sum. */
#define MANY_SAMPLES 1e5
#define NEGLIGIBLE 1e-12

static double log_factorial(double n)
{
    int sign;
    return lgamma_r(n + 1, &sign);
}

/* The probability of at least `hits` in `hits` + `misses` trials, for `hits` above the mean. */
static double binomial_tail(double hits, double misses, double odds)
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
    return fmin(2 * binomial_tail(hits, misses, odds), 1);
}

bool significance_is_noise(struct sampled before, struct sampled after, double drift)
{
    return significance_p_value(before, after, drift) >= SIGNIFICANCE_LEVEL;
}
