/* charts.h: a history's charts. */
#pragma once

#include "annotate/view/history/tables.h"

/* Adds the charts, and grids of the figures behind them. */
void history_charts(struct value *to, const struct history_view *view);
