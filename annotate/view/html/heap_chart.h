/* heap_chart.h: the size of the heap over a run, as geometry. */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/model/study.h"

/* Adds the chart of the first profile that has two snapshots, or else null. */
void heap_chart_add(struct value *to, const char *key, const struct study *study);
