/* cross_check.h: doubts that show only once the profiles are read, or side by side. */
#pragma once

#include "annotate/record/stage.h"

/* The stages are of one command, in the order they ran, and the study is of their files. */
void cross_check(struct stage *stages, uint32_t count, const struct study *study);

/* Whether the first stage after a warm-up did only a small part of its work. */
bool cross_check_is_idle_after(const struct stage *warm_up, const struct stage *first,
                               const struct study *study);
