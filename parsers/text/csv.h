/* csv.h: the cells of CSV with any separator. A bar as the separator means a Markdown table.
 * Quotes protect separators and line ends only if they enclose the whole cell. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

/* Cells as they are written. All zeroes is an empty row; free(row.at) releases one. */
ARRAY_TYPE(csv_row, struct span);

/* Removes the first cell and the separator after it, and returns the cell as it is written. */
struct span csv_take_cell(struct span *text, char separator);
/* Removes the first row and its line end, and puts its cells in place of those that `row` has. */
void csv_take_row(struct span *text, char separator, struct csv_row *row);

/* A cell without its quotes or Markdown's marks. It keeps the blanks of an unquoted cell.
 * Points into the cell or the arena. Without an arena, doubled quotes stay. */
struct span csv_plain(struct span cell, char separator, struct arena *arena);
