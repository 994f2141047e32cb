/* ranking.h: the functions, lines, files or objects of a tally, costliest first. */
#pragma once

#include "annotate/analysis/query/measures.h"

enum rank_by {
    BY_FUNCTION,
    BY_LINE, /* Needs TALLY_LINES. */
    BY_FILE, /* These two need TALLY_GROUPS for inclusive cost. */
    BY_OBJECT,
};

enum rank_order {
    ORDER_SELF,
    ORDER_INCLUSIVE,
    ORDER_CALLS,
};

struct ranked {
    uint32_t id;                           /* In its table. 0 is the unattributed cost. */
    uint32_t function, file, line, object; /* Those that apply; the rest are 0. */
    const int64_t *self, *inclusive;       /* Rows of the tally. */
    const struct part_set *inclusive_known, *estimated_by;
    int64_t calls; /* 0 if unknown. */
};

ARRAY_TYPE(ranking, struct ranked);

/* Every row, by size of cost; ties go by name. The unattributed row is there only if it has cost.
 * Borrows the tally. The caller frees `at`. */
struct ranking ranking_of(const struct tally *tally, const struct measure *measure, enum rank_by by,
                          enum rank_order order);
/* The same for lines, with another table for their self costs. */
struct ranking ranking_of_lines(const struct tally *tally, const struct measure *measure,
                                const struct costs *self);

/* One row, as `rank` gives it. */
struct ranked ranking_function(const struct tally *tally, const struct measure *measure,
                               uint32_t id);

static inline bool ranking_has_part(const struct part_set *parts, const struct tally *tally,
                                    const struct measure *measure)
{
    return part_set_has(parts, tally->columns.at[measure->column].part);
}
