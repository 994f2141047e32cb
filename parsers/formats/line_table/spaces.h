/* spaces.h: tables that only spaces separate. Their empty cells leave no trace, so
 * each word is placed by its shape, and by its position if the table is aligned. */
#pragma once

#include "parsers/formats/line_table/rows.h"

/* Fills `columns`, `count` and `aligned`. False if the line reads like prose. */
bool spaces_split_header(struct span line, struct arena *arena, struct table_header *header);

/* Fills the row's cells, which start empty, and its doubt or fault. The source keeps its quotes. */
void spaces_split_row(const struct table_header *header, struct span line, bool addressed,
                      struct table_row *row);
