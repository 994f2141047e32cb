#include "annotate/analysis/statistics/discoveries.h"

#include "annotate/analysis/statistics/significance.h"
#include "parsers/base/memory.h"

#include <math.h>

void discoveries_set_levels(struct discovery *rows, size_t count)
{
    double weights = 0, tested = 0;
    for (size_t i = 0; i < count; i++) {
        weights += rows[i].weight;
        tested += rows[i].weight > 0;
    }
    /* A row's level rises with the number of discoveries, so each needs some number of them. */
    AUTO_FREE size_t *needing = memory_zeroed(count + 1, sizeof *needing);
    for (struct discovery *row = rows; row < rows + count; row++) {
        double share = row->weight > 0 ? (row->weight / weights + 1 / tested) / 2 : 1;
        row->level = SIGNIFICANCE_LEVEL * share;
        double needs = floor(row->chance / row->level) + 1;
        if (row->weight > 0 && row->chance < SIGNIFICANCE_LEVEL && needs <= tested)
            needing[(size_t)needs]++;
    }
    size_t found = 1;
    for (size_t number = 1, passing = 0; number <= count; number++) {
        passing += needing[number];
        found = passing >= number ? number : found;
    }
    for (size_t i = 0; i < count; i++)
        rows[i].level = fmin(rows[i].level * (double)found, SIGNIFICANCE_LEVEL);
}
