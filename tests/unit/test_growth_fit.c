#include "annotate/analysis/growth/fit.h"
#include "tests/unit/support/unit.h"

#include <math.h>

static const double SIZES[][4] = {
    {1000, 2000, 4000}, {100, 1000, 10000}, {500, 1000, 2000, 4000}, {300, 1000, 2500, 7000}};

static double constant(double n)
{
    return n * 0 + 77;
}

static double logarithm(double n)
{
    return 1000 * log2(n);
}

static double linear(double n)
{
    return 7 * (n - 1);
}

static double sorting(double n)
{
    return 20 * n * log2(n) - 25 * n;
}

static double pairs(double n)
{
    return 3 * n * (n - 1) / 2 + 5 * n;
}

static double cube(double n)
{
    return n * n * n / 6;
}

/* The items that a vector has copied, doubling from 1. */
static double copies(double n)
{
    return exp2(ceil(log2(n))) - 1;
}

static struct growth fit(double (*cost)(double), const double sizes[4], double start_up)
{
    struct growth_point points[4];
    uint32_t count = sizes[3] > 0 ? 4 : 3;
    for (uint32_t i = 0; i < count; i++)
        points[i] = (struct growth_point){sizes[i], round(start_up + cost(sizes[i])), 0};
    return growth_fit(points, count);
}

static void names_each_class_whatever_the_start_up(void **state)
{
    (void)state;
    static const struct {
        double (*cost)(double);
        enum growth_class named;
    } cases[] = {{constant, GROWTH_CONSTANT}, {logarithm, GROWTH_LOG}, {linear, GROWTH_LINEAR},
                 {sorting, GROWTH_N_LOG_N},   {pairs, GROWTH_SQUARE},  {cube, GROWTH_CUBE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t j = 0; j < COUNT_OF(SIZES); j++) {
            struct growth plain = fit(cases[i].cost, SIZES[j], 0);
            struct growth late = fit(cases[i].cost, SIZES[j], 50 * cases[i].cost(SIZES[j][2]));
            assert_true(plain.is_good && late.is_good);
            assert_int_equal(plain.named, cases[i].named);
            assert_int_equal(late.named, cases[i].named);
            assert_true(fabs(plain.exponent - late.exponent) < 0.01);
        }
    }
}

static void projects_without_the_start_up(void **state)
{
    (void)state;
    struct growth growth = fit(cube, SIZES[0], 1e11);
    assert_true(fabs(growth_project(&growth, 40000) / (1e11 + cube(40000)) - 1) < 0.01);
}

static void steps_are_not_steep(void **state)
{
    (void)state;
    static const double ratios[][4] = {{1, 2, 4},     {1, 2, 5},      {1, 2, 3},    {1, 3, 9},
                                       {1, 5, 10},    {1, 10, 100},   {1, 2, 4, 8}, {1, 2, 3, 4},
                                       {1, 2, 5, 10}, {1, 3, 10, 30}, {1, 1.5, 2}};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        for (int least = 500; least <= 5000; least += 10) {
            double sizes[4];
            for (size_t j = 0; j < 4; j++)
                sizes[j] = least * ratios[i][j];
            struct growth growth = fit(copies, sizes, 0);
            if (growth.is_good && growth.exponent > 1.3)
                fail_msg("n^%.2f from %d, in row %zu", growth.exponent, least, i);
        }
    }
}

static void gives_no_fit_without_evidence(void **state)
{
    (void)state;
    static const struct growth_point cases[][4] = {
        {{1, 0, 0}, {2, 0, 0}, {4, 0, 0}, {8, 9000, 0}},
        {{1, 100, 0}, {2, 9000, 0}, {4, 500, 0}, {8, 20000, 0}},
        {{1, 8000, 0}, {2, 4000, 0}, {4, 2000, 0}, {8, 1000, 0}},
        {{1, 1, 1}, {2, 2, 1.4}, {4, 3, 1.7}, {8, 12, 3.5}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_false(growth_fit(cases[i], 4).is_good);
    assert_false(growth_fit((struct growth_point[]){{1, 10, 0}, {10, 1000, 0}}, 2).is_good);
}

static double normal(uint64_t *seed)
{
    double sum = -6;
    for (int i = 0; i < 12; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        sum += ldexp((double)(*seed >> 11), -53);
    }
    return sum;
}

/* Of 1,000 noisy recordings with so many samples at the largest size, those that are named so. */
static int count_named(double exponent, double samples, enum growth_class named)
{
    uint64_t seed = 1;
    int count = 0;
    for (int trial = 0; trial < 1000; trial++) {
        struct growth_point points[4];
        for (int i = 0; i < 4; i++) {
            double mean = samples * pow(exp2(i - 3), exponent);
            double cost =
                fmax(mean * (1 + GROWTH_DRIFT * normal(&seed)) + sqrt(mean) * normal(&seed), 0);
            points[i] =
                (struct growth_point){exp2(i), cost, hypot(sqrt(cost + 1), GROWTH_DRIFT * cost)};
        }
        struct growth growth = growth_fit(points, 4);
        count += growth.is_good && growth.named == named;
    }
    return count;
}

static void samples_are_fitted_where_their_error_allows(void **state)
{
    (void)state;
    assert_in_range(count_named(2, 3000, GROWTH_SQUARE), 800, 1000);
    assert_in_range(count_named(1, 3000, GROWTH_ABOUT_LINEAR), 800, 1000);
    assert_in_range(count_named(2, 1000, GROWTH_SQUARE), 500, 1000);
    assert_in_range(count_named(2, 10, GROWTH_SQUARE), 0, 10);
    for (int samples = 10; samples <= 10000; samples *= 10)
        assert_in_range(count_named(1, samples, GROWTH_SQUARE), 0, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_each_class_whatever_the_start_up),
        cmocka_unit_test(projects_without_the_start_up),
        cmocka_unit_test(steps_are_not_steep),
        cmocka_unit_test(gives_no_fit_without_evidence),
        cmocka_unit_test(samples_are_fitted_where_their_error_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
