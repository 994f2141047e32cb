/* spending.h: for rules about what the user's lines have libraries and the kernel do. */
#pragma once

#include "annotate/analysis/findings/inquiry.h"

/* Whether that share of the cost is more than starting any process takes, or than a few samples. */
bool spending_is_notable(const struct inquiry *inquiry, double share);

/* Says "p.c:6 spends `share` in 70 calls to sin". */
void spending_say(struct inquiry *inquiry, const struct charge *charge, const char *share);

/* Adds a finding if the cause has `least_share` of the cost. It opens with `subject`, as in "Page
 * faults take", and names the one or two spots that spend most. */
void spending_seek(struct inquiry *inquiry, enum cause cause, double least_share,
                   const char *subject);
