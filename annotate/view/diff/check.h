/* check.h: the outcome of budget rules, for people, scripts and CI. docs/check.md lists the data.
 */
#pragma once

#include "annotate/analysis/budget/judge.h"
#include "annotate/view/words/wording.h"

struct check_view {
    ARRAY(struct budget_outcome) outcomes;
    const struct study *studies[SIDES]; /* Either may be NULL. */
    struct look look;
    bool raw_names;
};

/* Adds `doubts`, `rules`, their counts by result, and `summary`. */
void check_rules(struct value *to, const struct check_view *view);
/* Adds `doubts`; and `columns` and `rows`, as render/records.h takes them. */
void check_records(struct value *to, const struct check_view *view);
