/* findings.h: findings as template data. */
#pragma once

#include "annotate/analysis/query/selection.h"
#include "annotate/view/data/value.h"

/* Where a finding points, in the tally; 0 for what does not apply. */
struct finding_place {
    uint32_t function, file, line;
};

/* Gives the percent-encoded URL of the place that a finding points to, or NULL. */
typedef const char *finding_link(void *context, const struct finding_place *place);

/* Adds `findings`: [{kind, text, hint, share, function, file, line, url}], with null for what is
 * unknown, and `has_findings`. The largest share comes first. The tally needs
 * TALLY_OWN. `link` may be NULL. */
void findings_add(struct value *to, const struct selection *selection, finding_link *link,
                  void *context);
