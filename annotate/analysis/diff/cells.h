/* cells.h: a comparison's cells, function by function. */
#pragma once

#include "annotate/analysis/diff/comparison.h"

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
