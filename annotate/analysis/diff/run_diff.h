/* run_diff.h: all that changed between two studies, in one step. Does no I/O. */
#pragma once

#include "annotate/analysis/diff/comparison.h"

struct chosen_metric {
    const struct metric *metric;
    struct changes changes; /* Has no rows unless it is of the ranking metric's profiles. */
};

struct run_diff {
    const struct study *studies[SIDES];
    struct metrics metrics;
    ARRAY(struct chosen_metric) chosen; /* The first ranks. */
    struct comparison *comparison;      /* NULL if that is a whole-run counter. */
    const struct string_list *touched;
    struct arena arena;
};

/* With no `events`, the first that both studies have ranks; "all" chooses every shared one.
 * `touched` is as for comparison_new. Warns where the runs are not comparable. False, with a
 * message, unless both have each event. Borrows its arguments; call run_diff_free in any case. */
bool run_diff_make(struct run_diff *diff, const struct study *const studies[SIDES],
                   const struct string_list *events, const struct string_list *touched,
                   struct diag *diag);
void run_diff_free(struct run_diff *diff);

bool run_diff_has_chosen(const struct run_diff *diff, const struct metric *metric);

/* A function or a line, with its change. */
struct mover {
    uint32_t id; /* In the comparison's functions or lines. */
    const struct change *change;
    const char *name; /* Of the function. */
    uint32_t function, file;
    uint32_t line[SIDES]; /* Both 0 for a function. */
    enum code_status status;
};

ARRAY_TYPE(movers, struct mover);

enum mover_kind {
    MOVER_FUNCTION,
    MOVER_LINE,
};

/* The rows that have cost in any event: real changes by their size, then noise, then the rest by
 * cost. The caller frees `at`. */
struct movers run_diff_movers(const struct comparison *comparison, const struct changes *changes,
                              enum mover_kind kind);
/* Its two halves: the same rows in no order, and the order for qsort. */
struct movers run_diff_list_movers(const struct comparison *comparison,
                                   const struct changes *changes, enum mover_kind kind);
int run_diff_largest_first(const void *a, const void *b);
