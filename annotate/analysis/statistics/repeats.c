#include "annotate/analysis/statistics/repeats.h"

#include "annotate/analysis/statistics/distributions.h"
#include "annotate/analysis/statistics/significance.h"
#include "parsers/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The normal deviate that is exceeded one time in five. */
#define POWER_DEVIATE 0.84
#define MOST_REPEATS 1e6

struct summary {
    double centre, deviation, lowest, highest;
    struct uncertainty uncertainty;
};

static int rising(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* The trimmed mean, with the standard error of Tukey and McLaughlin. `less` may be NULL. */
static struct summary sum_up(const double *values, const double *less, size_t count)
{
    AUTO_FREE double *sorted = memory_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[i] - (less ? less[i] : 0);
    qsort(sorted, count, sizeof *sorted, rising);
    size_t cut = repeats_trimmed(count);
    double kept = (double)(count - 2 * cut), base = sorted[cut], sum = 0, squares = 0;
    double width = sorted[count - cut - 1] - base;
    for (size_t i = cut; i < count - cut; i++)
        sum += sorted[i] - base;
    /* Here the runs that were set aside count as the nearest that were kept. */
    double middle = (sum + (double)cut * width) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(fmax(sorted[i] - base, 0), width) - middle, 2);
    double error = sqrt(squares / (kept * (kept - 1)));
    return (struct summary){base + sum / kept,
                            error * sqrt((double)count),
                            sorted[0],
                            sorted[count - 1],
                            {error, kept - 1}};
}

static struct summary summary_of(const struct repeats *side)
{
    if (side->values)
        return sum_up(side->values, NULL, side->count);
    double count = (double)side->count, reach = 3 * side->deviation;
    return (struct summary){
        side->mean,
        side->deviation,
        side->mean - reach,
        side->mean + reach,
        {side->deviation / (side->mean_is_one_run ? 1 : sqrt(count)), count - 1}};
}

/* Runs that follow each other are more alike than runs minutes apart, so their spread understates
 * drift. A machine on which they agree closely is still taken to drift little. */
static double drift_between(const struct summary *before, const struct summary *after,
                            bool is_logarithm)
{
    double whole = is_logarithm ? 1 : fabs(before->centre);
    double deviation = hypot(before->deviation, after->deviation) / M_SQRT2;
    return fmax(deviation, fmin(3 * deviation, SIGNIFICANCE_DRIFT * whole));
}

/* A neighbour only adds time, so it may be to blame for a shift that the fastest runs lack; but
 * for no more than a doubling. */
static double shift_unlike_fastest(const struct summary sides[2], bool is_logarithm)
{
    int upper = sides[1].centre > sides[0].centre, lower = !upper;
    double shift = sides[upper].centre - sides[lower].centre;
    return fmin(shift - fmax(sides[upper].lowest - sides[lower].lowest, 0),
                is_logarithm ? M_LN2 : fabs(sides[lower].centre));
}

static void find_extremes(struct evidence *evidence, const struct summary sides[2])
{
    int upper = sides[1].centre > sides[0].centre, lower = !upper;
    evidence->nearest[upper] = sides[upper].lowest;
    evidence->nearest[lower] = fmin(sides[lower].highest, sides[upper].lowest);
    evidence->farthest[upper] = sides[upper].highest;
    evidence->farthest[lower] = sides[lower].lowest;
}

struct evidence repeats_weigh(const struct repeats sides[2], enum repeats_design design)
{
    struct summary each[] = {summary_of(&sides[0]), summary_of(&sides[1])};
    struct evidence evidence = {
        .shift = each[1].centre - each[0].centre,
        .uncertainty = times_combine(each[0].uncertainty, each[1].uncertainty),
        .least_error = hypot(sides[0].least_error / sqrt((double)sides[0].count),
                             sides[1].least_error / sqrt((double)sides[1].count)),
        .drift =
            design == REPEATS_DRIFTING ? drift_between(&each[0], &each[1], sides->is_logarithm) : 0,
    };
    if (design == REPEATS_DRIFTING && sides[0].values && sides[1].values)
        evidence.drift = fmax(evidence.drift, shift_unlike_fastest(each, sides->is_logarithm));
    if (design == REPEATS_PAIRED) {
        struct summary differences = sum_up(sides[1].values, sides[0].values, sides[0].count);
        evidence.shift = differences.centre;
        evidence.uncertainty = differences.uncertainty;
    }
    /* Coarse values can agree by luck. */
    evidence.uncertainty.error =
        hypot(evidence.uncertainty.error, hypot(sides[0].step, sides[1].step) / sqrt(12));
    evidence.uncertainty.freedom =
        fmin(evidence.uncertainty.freedom, (double)(sides[0].count + sides[1].count - 2));
    find_extremes(&evidence, each);
    return evidence;
}

double repeats_chance(const struct evidence *evidence)
{
    double beyond = fabs(evidence->shift) - evidence->drift;
    if (beyond <= 0)
        return 1;
    return fmax(distribution_student_tails(beyond / evidence->uncertainty.error,
                                           evidence->uncertainty.freedom),
                distribution_student_tails(beyond / evidence->least_error, INFINITY));
}

struct interval repeats_interval(const struct evidence *evidence, double level)
{
    struct uncertainty measured = evidence->uncertainty;
    double margin = evidence->drift +
                    fmax(distribution_student_deviate(level, measured.freedom) * measured.error,
                         distribution_student_deviate(level, INFINITY) * evidence->least_error);
    return (struct interval){evidence->shift - margin, evidence->shift + margin};
}

struct interval repeats_interval_of_extremes(const struct evidence *evidence, double drift)
{
    const double *near = evidence->nearest, *far = evidence->farthest;
    double factor = near[1] > near[0] ? 1 + drift : 1 / (1 + drift);
    double least = near[1] / factor - near[0], most = far[1] * factor - far[0];
    return (struct interval){fmin(least, most), fmax(least, most)};
}

unsigned repeats_needed(double error, size_t count, double size)
{
    /* 3 to 10, then 15, 20 ... 100, then 150, 200 ... */
    double repeats = 2, step = 1;
    while (repeats < MOST_REPEATS) {
        step = repeats == 10 ? 5 : repeats == step * 20 ? step * 10 : step;
        repeats += step;
        double freedom = repeats - 2 * (double)repeats_trimmed((size_t)repeats) - 1;
        double deviate = distribution_student_deviate(SIGNIFICANCE_LEVEL, freedom) + POWER_DEVIATE;
        if (repeats > (double)count && deviate * error * sqrt((double)count / repeats) <= size)
            break;
    }
    return (unsigned)repeats;
}
