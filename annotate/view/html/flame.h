/* flame.h: the geometry of an HTML report's flame graphs. */
#pragma once

#include "annotate/view/html/plan.h"

/* Adds a list with one graph for each tool that knows calls; the ranking event's comes first. Each
 * has the frames of one event, and as `views`, what the script needs to draw any of the tool's. */
void flame_add_graphs(struct value *to, const char *key, const struct plan *plan);

/* Whether the measure has cost, and its tool knows what calls cost. */
bool flame_can_draw(const struct plan *plan, const struct measure *measure);
