/* grid.h: a table as template data, with each cell also padded for a terminal.
 *
 *   groups   [{title, padded, span}]; empty, and has_groups false, unless a column has a group
 *   columns  [{title, group, padded, numeric}]
 *   rows     [{cells: [{text, padded, numeric}], and whatever the caller adds}]
 *
 * The "grid" partial of each output format draws one. Padding includes the gap between columns.
 * Everything lives in the arena of `into`, and text is borrowed. */
#pragma once

#include "annotate/view/data/value.h"

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
};

struct grid;

/* Adds these members to the object `into`. */
struct grid *grid_new(struct value *into);

/* Add all columns before any row. Neighbours with the same `group`, which may be "", share it.
 * Returns the column's object. */
struct value *grid_column(struct grid *grid, const char *group, const char *title,
                          enum alignment alignment);

/* Starts a row, and returns its object. Then give it a cell for each column; NULL is empty. */
struct value *grid_row(struct grid *grid);
struct value *grid_cell(struct grid *grid, const char *text);
/* The same for a row that the caller keeps in a list of its own, but that lines up with the rest.
 */
void grid_adopt_row(struct grid *grid, struct value *row);

/* Pads the cells, and returns the width of the whole. Nothing may be added afterwards. */
size_t grid_finish(struct grid *grid);
