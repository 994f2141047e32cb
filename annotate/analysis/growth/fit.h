/* fit.h: how a cost grows with the size of the input. docs/growth.md has the rules. Does no I/O. */
#pragma once

#include "parsers/base/arena.h"

/* What the speed of a machine may differ by between single runs, as a standard error. */
#define GROWTH_DRIFT 0.07

struct growth_point {
    double size, cost;
    double error; /* The standard error of the cost; 0 where it was counted. */
};

enum growth_class {
    GROWTH_UNNAMED,
    GROWTH_CONSTANT,
    GROWTH_LOG,
    GROWTH_LINEAR,
    GROWTH_N_LOG_N,
    GROWTH_ABOUT_LINEAR, /* One of the last two: they cannot be told apart. */
    GROWTH_SQUARE,
    GROWTH_CUBE,
};

/* Of cost = start-up + factor * size ^ exponent. All zeroes is no fit. */
struct growth {
    bool is_good;      /* Otherwise only the bounds of the exponent may be shown. */
    bool may_be_steps; /* It would be good, if a table that doubles could not look the same. */
    enum growth_class named;
    double exponent;
    double low, high; /* Where the exponent lies, with about 95% confidence. */
    double at_least;  /* What the bare costs prove of it, whatever their shape. */
    /* Where the fit is not good but each size costs more than sorting would: the least exponent
     * between two of them. Otherwise 0. */
    double uneven;
    double size, cost, slope; /* Of the largest point; the slope is by the logarithm of the size. */
};

/* The sizes are above 0 and rising. Fewer than STUDY_FEWEST_SIZES give no fit. */
struct growth growth_fit(const struct growth_point *points, uint32_t count);

/* Whether it surely grows faster than sorting does. */
bool growth_is_steep(const struct growth *growth);

/* The exponent of a good fit, and otherwise `uneven`. */
double growth_exponent_or_bound(const struct growth *growth);

/* The cost at another size. Where the fit is not good, it is taken to grow as n, or by
 * `uneven`. */
double growth_project(const struct growth *growth, double size);

/* "n log n", "n²" or "n^1.5"; NULL unless the fit is good. The result lives in the arena. */
const char *growth_words(struct arena *arena, const struct growth *growth);
/* The same, but "n^1.5 or faster" where it is uneven. */
const char *growth_words_or_bound(struct arena *arena, const struct growth *growth);
