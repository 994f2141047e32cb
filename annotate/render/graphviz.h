/* graphviz.h: has Graphviz lay out a graph. */
#pragma once

#include "parsers/base/buffer.h"

/* Adds the <svg> element for a graph in dot's language, with ids that start with `id`. Adds nothing
 * if dot is missing or fails. */
void graphviz_svg(struct span graph, const char *id, struct buffer *out);
