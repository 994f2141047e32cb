/* perf.h: perf record and perf stat, as the functions of a struct profiler. */
#pragma once

#include "annotate/record/stage.h"

const char *perf_set_up(struct setup *setup);
bool perf_watch(void *context);
const char *perf_collect(struct stage *stage);
/* Brings a stage's file down to the rate of another that was thinned more. False sets errno. */
bool perf_thin(struct stage *stage, double rate);

const char *perf_set_up_stat(struct setup *setup);
