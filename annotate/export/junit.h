/* junit.h: the outcome of `check` as JUnit XML, which CI services show as test results. */
#pragma once

#include "annotate/view/data/value.h"
#include "parsers/base/buffer.h"

/* Adds one test case to `out` for each of the `rules` of a check view. Cannot fail. */
void junit_write(const struct value *view, struct buffer *out);
