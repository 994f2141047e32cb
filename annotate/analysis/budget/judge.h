/* judge.h: holds a study against budget rules. Does no I/O. Nothing doubtful passes. */
#pragma once

#include "annotate/analysis/budget/culprits.h"
#include "annotate/analysis/budget/exponent.h"
#include "annotate/analysis/budget/rules.h"

enum budget_result {
    BUDGET_MET,
    BUDGET_NOISE, /* Growth beyond the limit that chance explains. It passes. */
    BUDGET_EXCEEDED,
    BUDGET_REFUSED, /* The rule cannot be judged. */
};

struct budget_outcome {
    const struct budget_rule *rule;
    enum budget_result result;
    const char *refusal; /* Why, for BUDGET_REFUSED; the rest is then not set. */

    const struct metric *metric;
    bool is_lower_bound;                 /* Of the new cost, as stacks are broken. */
    bool has_baseline;                   /* Otherwise the culprits are named by cost, not growth. */
    struct change cost;                  /* Of what the rule covers. */
    const struct comparison *comparison; /* NULL for a whole-run counter. */
    struct exponent_outcome exponent;    /* For BUDGET_EXPONENT, in place of the culprits. */
    struct culprits culprits;            /* For BUDGET_EXCEEDED. */
};

struct budget_judge;

/* The old study is NULL where there is no baseline. Borrows its arguments until it is freed.
 * NULL, with a message, if the rules are too many or a figure overflows. */
struct budget_judge *budget_judge_new(const struct study *const studies[SIDES], uint32_t rule_count,
                                      const struct string_list *touched, struct diag *diag);
void budget_judge_free(struct budget_judge *judge); /* Accepts NULL. */

/* A refusal is also reported as an error. The outcome lasts as long as the judge. */
struct budget_outcome budget_judge_rule(struct budget_judge *judge, const struct budget_rule *rule);
