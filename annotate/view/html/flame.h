/* flame.h: the geometry of an HTML report's flame graphs. */
#pragma once

#include "annotate/view/html/plan.h"

/* Adds a list with one graph for each tool that knows calls; the ranking event's comes first. */
void flame_add_graphs(struct value *to, const char *key, const struct plan *plan);
