/* reporting.h: renders a study as a report, for the commands that publish or save one.
 *
 * Both functions read REPORT_OPTIONS, --full and --raw-names from the invocation. The study should
 * be loaded with DETAIL_INSTRUCTIONS and its sources. False, with a message, on failure. */
#pragma once

#include "annotate/cli/output.h"

extern const struct option option_full;

/* Adds one self-contained page (FORM_HTML) or Markdown (FORM_MARKDOWN) to `out`. */
bool reporting_render(struct invocation *invocation, const struct study *study, enum form form,
                      struct buffer *out);

bool reporting_write_site(struct invocation *invocation, const struct study *study,
                          const char *folder);
