#include "annotate/analysis/growth/fit.h"

#include "parsers/model/study.h"

#include <math.h>

static const double LEAST_EXPONENT = -1, MOST_EXPONENT = 8;
static const double SLACK = 0.01;       /* Of a rise in cost, for the terms that a power lacks. */
static const double FLAT = 0.001;       /* A cost that varies by less is not fitted. */
static const double NEARLY_FLAT = 0.05; /* One within this is constant, if no class fits it. */
static const double CLOSE_FIT = 1;      /* A misfit, for each point beyond the third. */
static const double NEAR_CLASS = 0.1, AT_CLASS = 0.04;
static const double WIDEST_COUNTED = 0.5, WIDEST_MEASURED = 0.8; /* Intervals of the exponent. */
/* A table that doubles costs between one and two units for each item. */
static const double MOST_STEP = 2.1;
static const double ABOVE_SORTING = 1.2;
/* In a projection. Among costs that explode, a slightly higher bound must not outweigh the cost. */
static const double MOST_UNEVEN = 3;

struct series {
    const struct growth_point *at;
    uint32_t count;
    bool is_counted;
    double least_rise;
};

struct curve {
    double at_largest, slope, misfit;
};

/* (ratio ^ exponent - 1) / exponent, which passes smoothly through the logarithm at 0. */
static double power_of(double ratio, double exponent)
{
    return fabs(exponent) < 1e-9 ? log(ratio) : expm1(exponent * log(ratio)) / exponent;
}

/* The slack is a part of the rise and not of the cost, so start-up has no say in the weights. */
static double weight_of(const struct series *series, const struct growth_point *point)
{
    const double rounding = 0.25;
    double slack = SLACK * fmax(fabs(point->cost - series->at->cost), series->least_rise);
    return 1 / (slack * slack + (series->is_counted ? rounding : point->error * point->error));
}

static struct curve curve_for(const struct series *series, double exponent)
{
    double x[LIMIT_RUNS], weight[LIMIT_RUNS], sum = 0, mean_x = 0, mean_y = 0;
    for (uint32_t i = 0; i < series->count; i++) {
        x[i] = power_of(series->at[i].size / series->at[series->count - 1].size, exponent);
        sum += weight[i] = weight_of(series, &series->at[i]);
        mean_x += weight[i] * x[i];
        mean_y += weight[i] * series->at[i].cost;
    }
    /* The curve goes through the mean; or, where noise would make start-up negative, through 0. */
    double through[][2] = {{mean_x / sum, mean_y / sum}, {-1 / fmax(exponent, 1e-9), 0}};
    struct curve curve = {0};
    for (size_t pass = 0; pass < COUNT_OF(through); pass++) {
        double xx = 0, xy = 0;
        for (uint32_t i = 0; i < series->count; i++) {
            double across = x[i] - through[pass][0];
            xx += weight[i] * across * across;
            xy += weight[i] * across * (series->at[i].cost - through[pass][1]);
        }
        curve.slope = xx > 0 ? xy / xx : 0;
        curve.at_largest = through[pass][1] - curve.slope * through[pass][0];
        if (series->is_counted || exponent <= 0 || curve.at_largest >= curve.slope / exponent)
            break;
    }
    for (uint32_t i = 0; i < series->count; i++)
        curve.misfit +=
            weight[i] * pow(series->at[i].cost - curve.at_largest - curve.slope * x[i], 2);
    return curve;
}

/* Each round looks around the best so far, in smaller steps. */
static double best_exponent(const struct series *series)
{
    double best = 1, least = curve_for(series, best).misfit;
    for (int round = 0; round < 11; round++) {
        double step = ldexp(0.5, -round), middle = best;
        int reach = round ? 1 : 2 * (int)MOST_EXPONENT;
        for (int i = -reach; i <= reach; i++) {
            double exponent = fmin(fmax(middle + i * step, LEAST_EXPONENT), MOST_EXPONENT);
            double misfit = i ? curve_for(series, exponent).misfit : least;
            if (misfit < least) {
                least = misfit;
                best = exponent;
            }
        }
    }
    return best;
}

/* The exponent between these two at which the misfit passes `most`. */
static double edge_of(const struct series *series, double within, double beyond, double most)
{
    for (int round = 0; round < 11; round++) {
        double middle = (within + beyond) / 2;
        *(curve_for(series, middle).misfit <= most ? &within : &beyond) = middle;
    }
    return within;
}

static struct series series_of(const struct growth_point *points, uint32_t count)
{
    struct series series = {points, count, true, INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        series.is_counted &= points[i].error == 0;
        if (points[i].cost != points->cost)
            series.least_rise = fmin(series.least_rise, fabs(points[i].cost - points->cost));
    }
    return series;
}

/* The exponent that n log n has over these sizes. */
static double n_log_n_exponent(const struct series *series)
{
    double first = series->at->size, last = series->at[series->count - 1].size;
    return 1 + 1 / fmax(log(first * last) / 2 + 1, 2);
}

/* n and n log n lie so close that steps or noise can pass for either. */
static enum growth_class class_near_linear(const struct series *series, const struct growth *growth,
                                           double misfit)
{
    double with_log = n_log_n_exponent(series), reach = (with_log - 1) / 3;
    if (!series->is_counted || misfit > CLOSE_FIT)
        return GROWTH_ABOUT_LINEAR;
    return fabs(growth->exponent - 1) <= reach          ? GROWTH_LINEAR
           : fabs(growth->exponent - with_log) <= reach ? GROWTH_N_LOG_N
                                                        : GROWTH_ABOUT_LINEAR;
}

static enum growth_class class_of(const struct series *series, const struct growth *growth,
                                  double misfit)
{
    double low = growth->exponent - NEAR_CLASS, high = growth->exponent + NEAR_CLASS;
    if (!series->is_counted) {
        low = fmin(low, growth->low);
        high = fmax(high, growth->high);
    }
    const struct {
        enum growth_class named;
        double least, most;
    } classes[] = {
        {GROWTH_LOG, 0, 0},
        {class_near_linear(series, growth, misfit), 1, n_log_n_exponent(series)},
        {GROWTH_SQUARE, 2, 2},
        {GROWTH_CUBE, 3, 3},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (low <= classes[i].most && high >= classes[i].least)
            return classes[i].named;
    return GROWTH_UNNAMED;
}

/* Three points lie on some power whatever they are, and the fit takes a late step for a steep
 * curve above much start-up. So counts must rise further than steps can, or be confirmed: by a
 * fourth point, or by hitting a whole exponent. */
static bool may_be_steps(const struct series *series, const struct growth *growth, double misfit)
{
    const struct growth_point *first = series->at;
    bool is_confirmed =
        (series->count > STUDY_FEWEST_SIZES && misfit <= CLOSE_FIT) ||
        (growth->named && fabs(growth->exponent - round(growth->exponent)) <= AT_CLASS);
    if (!series->is_counted || is_confirmed ||
        (growth->named >= GROWTH_LINEAR && growth->named <= GROWTH_ABOUT_LINEAR))
        return false;
    bool starts_late =
        growth->exponent > 1 &&
        growth->slope / growth->exponent * pow(first->size / growth->size, growth->exponent) >
            MOST_STEP * first->cost;
    return starts_late || growth->exponent > 3 + NEAR_CLASS || growth->at_least <= 1;
}

/* Start-up can only flatten the costs, and a step can only add MOST_STEP to them. */
static double proven_exponent(const struct series *series)
{
    const struct growth_point *last = &series->at[series->count - 1];
    double proven = 0, least_last = (last->cost - 2 * last->error) / MOST_STEP;
    for (const struct growth_point *point = series->at; point < last; point++)
        if (point->cost > 0 && least_last > 0)
            proven = fmax(proven, log(least_last / (point->cost + 2 * point->error)) /
                                      log(last->size / point->size));
    return proven;
}

/* One step, however high, is no growth: a library may change its method at some size. */
static double uneven_exponent(const struct series *series, double proven)
{
    double least = fmin(proven, MOST_EXPONENT);
    for (uint32_t i = 1; i < series->count; i++) {
        const struct growth_point *from = &series->at[i - 1], *to = &series->at[i];
        if (from->cost <= 0 || to->cost <= 0)
            return 0;
        least = fmin(least, log(to->cost / from->cost) / log(to->size / from->size));
    }
    return least > ABOVE_SORTING ? least : 0;
}

static void fit_power(const struct series *series, struct growth *growth)
{
    const double two_errors = 4;
    growth->exponent = best_exponent(series);
    struct curve curve = curve_for(series, growth->exponent);
    /* Points that scatter more than their errors allow have larger errors. */
    double misfit = curve.misfit / MAX(series->count - STUDY_FEWEST_SIZES, 1U);
    double most = curve.misfit + two_errors * fmax(misfit, 1);
    growth->slope = curve.slope;
    growth->at_least = proven_exponent(series);
    growth->low = edge_of(series, growth->exponent, LEAST_EXPONENT, most);
    growth->high = edge_of(series, growth->exponent, MOST_EXPONENT, most);
    growth->named = class_of(series, growth, misfit);
    bool is_narrow =
        curve.slope > 0 && growth->exponent > -NEAR_CLASS && growth->high < MOST_EXPONENT - 1 &&
        growth->high - growth->low <= (series->is_counted ? WIDEST_COUNTED : WIDEST_MEASURED);
    growth->may_be_steps = is_narrow && may_be_steps(series, growth, misfit);
    growth->is_good = is_narrow && !growth->may_be_steps;
    if (!growth->is_good && series->is_counted)
        growth->uneven = uneven_exponent(series, growth->at_least);
}

/* Whether the costs lie within this part of each other. Measured ones must do so within their
 * errors, and those must be small enough to rule out even the root of n. */
static bool is_flat(const struct series *series, double part)
{
    const struct growth_point *first = series->at, *last = &series->at[series->count - 1];
    double floor = 0, ceiling = INFINITY;
    for (const struct growth_point *point = first; point <= last; point++) {
        floor = fmax(floor, point->cost - 2 * point->error);
        ceiling = fmin(ceiling, point->cost + 2 * point->error);
    }
    return floor <= ceiling * (1 + part) &&
           (last->cost + 2 * last->error) * sqrt(first->size / last->size) <
               first->cost - 2 * first->error;
}

struct growth growth_fit(const struct growth_point *points, uint32_t count)
{
    struct growth growth = {.low = LEAST_EXPONENT, .high = MOST_EXPONENT};
    if (count < STUDY_FEWEST_SIZES || count > LIMIT_RUNS)
        return growth;
    growth.size = points[count - 1].size;
    growth.cost = points[count - 1].cost;
    struct series series = series_of(points, count);
    struct growth constant = {true, .named = GROWTH_CONSTANT, .size = growth.size,
                              .cost = growth.cost};
    if (is_flat(&series, FLAT))
        return constant;
    if (series.is_counted && growth.cost <= points->cost)
        growth.high = 0;
    else if (isfinite(series.least_rise))
        fit_power(&series, &growth);
    return !(growth.is_good && growth.named) && is_flat(&series, NEARLY_FLAT) ? constant : growth;
}

bool growth_is_steep(const struct growth *growth)
{
    const double steep = 1.4;
    return growth->is_good ? growth->exponent >= steep && growth->low > ABOVE_SORTING
                           : growth->uneven > 0;
}

double growth_exponent_or_bound(const struct growth *growth)
{
    return growth->is_good ? growth->exponent : growth->uneven;
}

double growth_project(const struct growth *growth, double size)
{
    double ratio = size / growth->size;
    if (!growth->is_good)
        return growth->cost * pow(ratio, fmin(fmax(growth->uneven, 1), MOST_UNEVEN));
    return growth->cost + growth->slope * power_of(ratio, growth->exponent);
}

const char *growth_words(struct arena *arena, const struct growth *growth)
{
    static const char *const words[] = {[GROWTH_CONSTANT] = "constant",
                                        [GROWTH_LOG] = "log n",
                                        [GROWTH_LINEAR] = "n",
                                        [GROWTH_N_LOG_N] = "n log n",
                                        [GROWTH_ABOUT_LINEAR] = "~n",
                                        [GROWTH_SQUARE] = "n²",
                                        [GROWTH_CUBE] = "n³"};
    if (!growth->is_good)
        return NULL;
    return growth->named ? words[growth->named] : arena_printf(arena, "n^%.1f", growth->exponent);
}

const char *growth_words_or_bound(struct arena *arena, const struct growth *growth)
{
    return growth->uneven > 0 && !growth->is_good
               ? arena_printf(arena, "n^%.1f or faster", floor(growth->uneven * 10) / 10)
               : growth_words(arena, growth);
}
