/* costs.h: the cost columns of one line table, as events and counts of a profile. */
#pragma once

#include "parsers/formats/line_table/scan.h"
#include "parsers/formats/reading.h"

/* Reports an error at a line of the input, and is false. */
#define table_error(reading, line, ...)                                                            \
    diag_error((reading)->input->diag, (reading)->input->name, line, __VA_ARGS__)

/* Adds the table's costs to the profile. `locations` has the location of each row.
 * Columns of text and of ratios are left out, and a total is checked and not added. */
bool table_add_costs(struct reading *reading, const struct line_table *table,
                     const uint32_t *locations);
