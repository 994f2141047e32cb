/* trust.h: whether the doubts about two runs let a rule be judged. Does no I/O. */
#pragma once

#include "annotate/analysis/budget/rules.h"
#include "annotate/analysis/diff/metrics.h"

struct trust {
    const char *objection; /* Why the rule cannot be judged, or NULL. */
    /* The new cost is a lower bound and all else is sound: the rule can fail, though not pass. */
    bool is_lower_bound;
};

/* Weighs the doubts of the metric's tool, on each side that the rule reads. The old study is NULL
 * where there is no baseline. The text lives in the arena. */
struct trust trust_weigh(const struct budget_rule *rule, const struct metric *metric,
                         const struct study *const studies[SIDES], struct arena *arena);
