/* exponent.h: holds growth with the size of the input against a rule such as "Ir n^1.2". */
#pragma once

#include "annotate/analysis/budget/rules.h"
#include "annotate/analysis/growth/outlook.h"

enum {
    EXPONENT_MOST_CULPRITS = 5
};

enum exponent_verdict {
    EXPONENT_WITHIN,
    EXPONENT_NOISE, /* Above the limit, by less than its error. */
    EXPONENT_ABOVE,
    EXPONENT_UNCLEAR,
};

struct exponent_outcome {
    enum exponent_verdict verdict;
    const struct tally *tally;
    struct growth growth; /* Of what the rule covers. */
    double least_size;
    struct prospect culprits[EXPONENT_MOST_CULPRITS]; /* The user's code that is above the limit. */
    uint32_t culprit_count;
};

/* The measure has sizes, and its tally TALLY_OWN. The outcome borrows that tally. */
struct exponent_outcome exponent_judge(const struct budget_rule *rule, const struct tally *tally,
                                       const struct measure *measure);
