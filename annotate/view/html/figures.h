/* figures.h: costs as the tables of an HTML report show them.
 *
 * A row has the figures of the measures shown, and all of its counts as `counts`, from which the
 * page's script works out any other event. */
#pragma once

#include "annotate/view/html/plan.h"

/* events: one for each measure that adds up, with its formula over a row's counts. */
void figures_add_events(struct value *to, const struct plan *plan);

/* What `index` is, wherever the data names an event. */
int64_t figures_event_index(const struct plan *plan, const struct measure *measure);

/* The measures shown in one table. */
struct figure_columns {
    const struct plan *plan;
    bool needs_lines; /* A tool without lines has no figures here. */
};

/* columns: [{index, name, meaning, tool, ranks}], tools: [{tool, span}], span (the number
 * of columns plus `other_columns`), growth_event (null without sizes), and cells: empty ones, for
 * rows without cost. */
void figures_add_head(struct value *to, struct figure_columns columns, uint32_t other_columns);

/* counts, and cells: [{text, ranks}]. Zero is a dot, unless the row is subordinate. */
void figures_add(struct value *row, struct figure_columns columns, const int64_t *costs,
                 bool subordinate);

/* Of the ranking event: share, bar (a percentage), heat, samples, and few (true below 30 samples).
 */
void figures_add_share(struct value *row, const struct plan *plan, const int64_t *costs);

/* Both of the above, with "~" before an estimate; and estimated_by, a bit for each part. */
void figures_add_call(struct value *row, struct figure_columns columns,
                      const struct neighbour *call);

/* A row's counts, joined by commas, without the zeroes at the end. */
const char *figures_counts(struct arena *arena, const struct tally *tally, const int64_t *costs);
