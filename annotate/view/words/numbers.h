/* numbers.h: a tally's figures for people. Each result is a constant or lives in the arena. */
#pragma once

#include "annotate/analysis/query/measures.h"
#include "annotate/view/data/value.h"
#include "parsers/text/number_wording.h"

/* A measure's figure in a row of a tally, or NULL if it is zero or has no divisor. */
const char *number_of_measure(struct arena *arena, const struct measure *measure,
                              const int64_t *row, bool exact);
/* The same for scripts, as a number; null if the row is NULL or there is no divisor. */
void number_add_figure(struct value *to, const char *key, const struct measure *measure,
                       const int64_t *row);
/* The row's cost over a count of calls, or NULL if either is zero. */
const char *number_per_call(struct arena *arena, const struct measure *measure, const int64_t *row,
                            int64_t calls);
/* "Ir"; or "cachegrind Ir", where the study has several tools. */
const char *number_title(struct arena *arena, const struct measure *measure,
                         const struct tally *tally);

enum {
    HEAT_LEVELS = 5,
};

/* 0 for no cost, then 1 below 0.5% of the total, 2 below 2%, 3 below 10%, 4 below 30%, else 5. */
int number_heat(double share);
/* Heat without colour: "", "", "", "#", "##", "###". */
const char *number_heat_marker(int heat);

/* For a chart's axis: 1, 2 or 5 times a power of ten, and no less than `least`. */
double number_round_step(double least);
