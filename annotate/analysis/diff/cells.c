#include "annotate/analysis/diff/cells.h"

struct cell_run cell_run_at(const struct comparison *comparison, uint32_t first)
{
    struct cell_run run = {&comparison->cells.at[first], 1};
    while (first + run.count < comparison->cells.count &&
           run.at[run.count].function == run.at->function && run.at[run.count].file == run.at->file)
        run.count++;
    return run;
}

struct line_range cell_run_range(struct cell_run run, enum side side)
{
    struct line_range range = {0};
    for (const struct comparison_cell *cell = run.at; cell < run.at + run.count; cell++)
        if (cell->has_cost[side])
            range = (struct line_range){range.first ? range.first : cell->number, cell->number};
    return range;
}
