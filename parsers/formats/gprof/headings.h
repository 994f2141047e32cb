/* headings.h: what the lines around gprof's tables say. Results point into the line. */
#pragma once

#include "parsers/base/decimal.h"

/* Whether the line names the flat profile's columns, and if so the unit of its times.
 * `percent_above` says whether the line before it starts with a percent sign. */
bool gprof_flat_heading(struct span line, bool percent_above, struct span *unit);

/* Whether the line names the columns of the call graph that VTune writes. */
bool gprof_vtune_heading(struct span line);

/* "(K)" from a line that gives the multiple of the unit under each column; otherwise empty. */
struct span gprof_multiple(struct span line);

/* The time that one sample stands for, if this line could be the one that gives it; or 0. */
double gprof_period(struct span line);

struct gprof_granularity {
    double total, period; /* Each is 0 where the line does not tell. */
    struct span unit;     /* Or empty. */
};

bool gprof_granularity(struct span line, struct gprof_granularity *granularity);
