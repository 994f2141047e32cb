/* splice.h: hides functions in a profile of arcs. */
#pragma once

#include "parsers/filter/shown.h"

/* Fills the copy, as filter_hide describes. False on overflow. */
bool splice_arcs(struct shown *shown, bool *estimated);
