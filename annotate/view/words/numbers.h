/* numbers.h: figures as people read them. Each result is a constant or lives in the arena. */
#pragma once

#include "annotate/analysis/query/measures.h"

/* "3,073" and "3.15M"; time in ns as "1.25 s". With `exact`, every digit: "3,145,728". */
const char *number_text(struct arena *arena, struct decimal number, const char *unit, bool exact);
const char *number_count(struct arena *arena, int64_t count); /* Every digit. */
/* "1 call", "2,048 calls". */
const char *number_counted(struct arena *arena, int64_t count, const char *noun);

/* From a share of 0 to 1: "41.2%". Nothing but 0 gives "0%", and nothing but 1 "100%". */
const char *number_percent(struct arena *arena, double share);

/* A measure's figure in a row of a tally, or NULL if it is zero or has no divisor. */
const char *number_of_measure(struct arena *arena, const struct measure *measure,
                              const int64_t *row, bool exact);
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
