/* cells.h: the steps of comparison_new, in their order. */
#pragma once

#include "annotate/analysis/diff/comparison.h"

/* Fills `files`, `functions` and their `ids`. */
void comparison_match_names(struct comparison *comparison);

/* Given the cells, in order, decides how each file's lines are matched. */
void comparison_match_sources(struct comparison *comparison, const struct string_list *touched);

/* Sets the status of each function. */
void comparison_describe_functions(struct comparison *comparison);

static inline const struct profile *profile_on(const struct comparison *comparison, enum side side)
{
    return comparison->metric->side[side].profile;
}

/* The cells from `first` on that share its function and file. */
struct cell_run {
    const struct comparison_cell *at;
    uint32_t count;
};

struct cell_run cell_run_at(const struct comparison *comparison, uint32_t first);

/* The lowest and highest line of the run with cost on the side. Both are 0 if there is none. */
struct line_range {
    uint32_t first, last;
};

struct line_range cell_run_range(struct cell_run run, enum side side);
