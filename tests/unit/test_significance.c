#include "annotate/analysis/statistics/significance.h"
#include "tests/unit/support/unit.h"

#include <math.h>

static bool is_within_chance(struct sampled before, struct sampled after, double drift)
{
    return significance_p_value(before, after, drift) >= SIGNIFICANCE_LEVEL;
}

static bool is_noise(double before, double after)
{
    return is_within_chance((struct sampled){before, 1}, (struct sampled){after, 1},
                            SIGNIFICANCE_DRIFT);
}

static void tells_noise_from_change(void **state)
{
    (void)state;
    static const struct {
        double a, b;
        bool noise;
    } cases[] = {
        {1000, 1021, true},  {3, 6, true},        {0, 0, true},         {0, 5, true},
        {1e6, 1.04e6, true}, {500, 1000, false},  {0, 20, false},       {1e6, 1.2e6, false},
        {0, 9e18, false},    {4e18, 9e18, false}, {9e18, 9.1e18, true}, {1e5, 1.08e5, false},
        {1e4, 1.1e4, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(is_noise(cases[i].a, cases[i].b), cases[i].noise);
        assert_int_equal(is_noise(cases[i].b, cases[i].a), cases[i].noise);
    }
}

static void is_the_binomial_tail(void **state)
{
    (void)state;
    double p = (1 + SIGNIFICANCE_DRIFT) / (2 + SIGNIFICANCE_DRIFT), q = 1 - p;
    double ten_of_twelve = pow(p, 12) + 12 * pow(p, 11) * q + 66 * pow(p, 10) * q * q;
    double actual =
        significance_p_value((struct sampled){2, 7}, (struct sampled){10, 7}, SIGNIFICANCE_DRIFT);
    assert_true(fabs(actual - 2 * ten_of_twelve) < 1e-12);
}

static void compares_cost_when_periods_differ(void **state)
{
    (void)state;
    assert_true(
        is_within_chance((struct sampled){1000, 4}, (struct sampled){4000, 1}, SIGNIFICANCE_DRIFT));
    assert_false(
        is_within_chance((struct sampled){1000, 4}, (struct sampled){1000, 1}, SIGNIFICANCE_DRIFT));
    /* A run that samples so rarely would most likely have missed this cost. */
    assert_true(
        is_within_chance((struct sampled){0, 1000}, (struct sampled){500, 1}, SIGNIFICANCE_DRIFT));
}

static double poisson(double mean, unsigned short seed[3])
{
    double count = 0, elapsed = -log(1 - erand48(seed));
    while (elapsed < mean) {
        elapsed -= log(1 - erand48(seed));
        count++;
    }
    return count;
}

static void chance_rarely_passes_for_change(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    enum {
        TRIALS = 4000
    };
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double cost = 1 + trial % 300, period = 1 + trial % 7;
        struct sampled before = {poisson(cost, seed), 1};
        alarms += !is_within_chance(before, (struct sampled){poisson(cost / period, seed), period},
                                    SIGNIFICANCE_DRIFT);
    }
    assert_true(alarms <= TRIALS * SIGNIFICANCE_LEVEL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_noise_from_change),
        cmocka_unit_test(is_the_binomial_tail),
        cmocka_unit_test(compares_cost_when_periods_differ),
        cmocka_unit_test(chance_rarely_passes_for_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
