/* strace.h: strace, as the functions of a struct profiler. */
#pragma once

#include "annotate/record/stage.h"

const char *strace_set_up(struct setup *setup);
const char *strace_collect(struct stage *stage);
