/* perf.h: perf record and perf stat, as the functions of a struct profiler. */
#pragma once

#include "annotate/record/stage.h"

const char *perf_set_up(struct setup *setup);
bool perf_watch(void *context);
const char *perf_collect(struct stage *stage);

const char *perf_set_up_stat(struct setup *setup);
