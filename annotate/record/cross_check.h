/* cross_check.h: doubts that show only once the profiles are read, or side by side. */
#pragma once

#include "annotate/record/stage.h"

/* The stages are of one command, in the order they ran, and the study is of their files. */
void cross_check(struct stage *stages, uint32_t count, const struct study *study);
