/* The statistics of repeats, on seeded runs from a machine that drifts and stalls. */
#include "annotate/analysis/statistics/discoveries.h"
#include "annotate/analysis/statistics/distributions.h"
#include "annotate/analysis/statistics/repeats.h"
#include "annotate/analysis/statistics/significance.h"
#include "tests/unit/support/unit.h"

#include <math.h>

enum {
    MOST_RUNS = 100,
    TRIALS = 1000,
};

struct machine {
    unsigned short seed[3];
    double wander; /* The logarithm of how slow it is now. */
    bool is_shared;
};

static double normal(struct machine *machine)
{
    double radius = sqrt(-2 * log(1 - erand48(machine->seed)));
    return radius * cos(2 * M_PI * erand48(machine->seed));
}

/* Its speed wanders, a neighbour slows it by half for ten runs or so, and one run in twenty stalls.
 */
static double run_on(struct machine *machine, double work)
{
    machine->wander = 0.95 * machine->wander + 0.02 * normal(machine);
    machine->is_shared ^= erand48(machine->seed) < 0.1;
    double stall = erand48(machine->seed) < 0.05 ? 3 : 1;
    return work * exp(machine->wander + 0.02 * normal(machine)) * (machine->is_shared ? 1.5 : 1) *
           stall;
}

static struct evidence compare(struct machine *machine, size_t count, double growth,
                               enum repeats_design design)
{
    double values[2][MOST_RUNS];
    for (size_t i = 0; i < 2 * count; i++) {
        size_t side = design == REPEATS_PAIRED ? (i + 1) / 2 % 2 : i / count;
        values[side][design == REPEATS_PAIRED ? i / 2 : i % count] =
            run_on(machine, side ? 100 * (1 + growth) : 100);
    }
    return repeats_weigh(
        (struct repeats[]){{count, .values = values[0]}, {count, .values = values[1]}}, design);
}

static int times_found(size_t count, double growth, enum repeats_design design)
{
    struct machine machine = {.seed = {1, 2, 3}};
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct evidence evidence = compare(&machine, count, growth, design);
        struct interval interval = repeats_interval(&evidence, SIGNIFICANCE_LEVEL);
        bool is_real = repeats_chance(&evidence) < SIGNIFICANCE_LEVEL;
        assert_int_equal(is_real, interval.low > 0 || interval.high < 0);
        found += is_real;
    }
    print_message("%zu runs, %+.0f%%: found %d times in %d\n", count, growth * 100, found, TRIALS);
    return found;
}

static void students_t_is_that_of_the_tables(void **state)
{
    (void)state;
    static const double table[][3] = {{1, 0.01, 63.657},      {2, 0.01, 9.925}, {11, 0.01, 3.106},
                                      {11, 0.001, 4.437},     {5, 0.5, 0.7267}, {120, 0.05, 1.980},
                                      {INFINITY, 0.01, 2.576}};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        assert_true(fabs(distribution_student_deviate(table[i][1], table[i][0]) / table[i][2] - 1) <
                    5e-4);
        assert_true(fabs(distribution_student_tails(table[i][2], table[i][0]) / table[i][1] - 1) <
                    5e-3);
    }
    for (int freedom = 1; freedom < 2000; freedom *= 3)
        for (int digits = 2; digits < 12; digits++) {
            double t = distribution_student_deviate(pow(10, -digits), freedom);
            assert_true(fabs(log10(distribution_student_tails(t, freedom)) + digits) < 1e-6);
        }
}

/* The differences are -50, 1, 2, 3, 90. Their middle three have the mean 2. With the others moved
 * to 1 and 3, the squares add up to 4, over 3 times 2. */
static void pairs_are_weighed_by_their_trimmed_differences(void **state)
{
    (void)state;
    double before[] = {100, 200, 300, 400, 500}, after[] = {50, 202, 301, 490, 503};
    struct evidence evidence = repeats_weigh(
        (struct repeats[]){{5, .values = before}, {5, .values = after}}, REPEATS_PAIRED);
    assert_true(evidence.shift == 2 && evidence.uncertainty.freedom == 2);
    assert_true(fabs(evidence.uncertainty.error - sqrt(4.0 / 6)) < 1e-12);
}

static void an_unchanged_program_is_rarely_called_changed(void **state)
{
    (void)state;
    static const size_t counts[] = {2, 3, 5, 10, 20, 100};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_true(times_found(counts[i], 0, REPEATS_PAIRED) <= TRIALS / 40);
}

static void twenty_pairs_find_a_tenth_more_work(void **state)
{
    (void)state;
    assert_true(times_found(20, 0.1, REPEATS_PAIRED) >= TRIALS * 8 / 10);
}

static void runs_recorded_apart_are_allowed_their_drift(void **state)
{
    (void)state;
    int trusting = times_found(20, 0, REPEATS_APART), wary = times_found(20, 0, REPEATS_DRIFTING);
    assert_true(trusting > TRIALS / 5 && wary <= TRIALS / 20);
    assert_true(times_found(20, 2, REPEATS_DRIFTING) >= TRIALS * 9 / 10);
}

static void the_repeats_that_it_asks_for_are_enough(void **state)
{
    (void)state;
    struct machine machine = {.seed = {4, 5, 6}};
    unsigned count = repeats_needed(2 / sqrt(5), 5, 1);
    int found = 0;
    /* With the deviation known, the textbook asks for ((2.576 + 0.84) * 2)^2, which is 47. */
    assert_in_range(count, 47, 55);
    for (int trial = 0; trial < TRIALS; trial++) {
        double before[MOST_RUNS] = {0}, after[MOST_RUNS];
        for (unsigned i = 0; i < count; i++)
            after[i] = 1 + 2 / 1.07 * normal(&machine); /* Trimming adds 7% to the error. */
        struct evidence evidence =
            repeats_weigh((struct repeats[]){{count, .values = before}, {count, .values = after}},
                          REPEATS_PAIRED);
        found += repeats_chance(&evidence) < SIGNIFICANCE_LEVEL;
    }
    assert_in_range(found, TRIALS * 75 / 100, TRIALS * 90 / 100);
}

static void thousands_of_rows_raise_no_more_alarms_than_one(void **state)
{
    (void)state;
    static struct discovery rows[2000];
    unsigned short seed[3] = {7, 8, 9};
    int alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            rows[i] = (struct discovery){.chance = erand48(seed), .weight = 1 / ((double)i + 1)};
        discoveries_set_levels(rows, COUNT_OF(rows));
        bool any = false;
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            any |= rows[i].chance < rows[i].level;
        alarms += any;
    }
    assert_true(alarms <= TRIALS / 50);
}

/* The steps are 0.0025, 0.005, 0.0075 and 0.01. The third row passes its own, and takes along the
 * two before it. */
static void even_weights_give_benjamini_and_hochbergs_steps(void **state)
{
    (void)state;
    struct discovery rows[] = {{0.004, 1, 0}, {0.006, 1, 0}, {0.007, 1, 0}, {0.02, 1, 0}};
    discoveries_set_levels(rows, COUNT_OF(rows));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_true(fabs(rows[i].level - 0.0075) < 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_is_that_of_the_tables),
        cmocka_unit_test(pairs_are_weighed_by_their_trimmed_differences),
        cmocka_unit_test(an_unchanged_program_is_rarely_called_changed),
        cmocka_unit_test(twenty_pairs_find_a_tenth_more_work),
        cmocka_unit_test(runs_recorded_apart_are_allowed_their_drift),
        cmocka_unit_test(the_repeats_that_it_asks_for_are_enough),
        cmocka_unit_test(thousands_of_rows_raise_no_more_alarms_than_one),
        cmocka_unit_test(even_weights_give_benjamini_and_hochbergs_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
