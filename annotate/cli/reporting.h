/* reporting.h: renders a study as a report, for the commands that publish or save one. */
#pragma once

#include "annotate/cli/output.h"

/* Adds one self-contained page (FORM_HTML) or Markdown (FORM_MARKDOWN) to `out`. Reads
 * REPORT_OPTIONS and --raw-names from the invocation. The study should be loaded with
 * DETAIL_INSTRUCTIONS and its sources. False, with a message, on failure. */
bool report_render(struct invocation *invocation, const struct study *study, enum form form,
                   struct buffer *out);
