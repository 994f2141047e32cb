/* A -pg build distorts the profile. No line is to blame. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.1;

static void seek(struct inquiry *inquiry)
{
    double share = inquiry->ledger.shares[CAUSE_INSTRUMENTATION];
    if (share < LEAST_SHARE || !spending_is_notable(inquiry, share))
        return;
    SAY(inquiry, "Counting calls for gprof (mcount) takes %s",
        sentence_share(inquiry, inquiry->cost, share));
    inquiry_add(inquiry, share, (struct spot){0});
}

const struct rule rule_instrumentation = {
    .kind = "instrumentation",
    .hint = "Build without -pg for every tool but gprof.",
    .seek = seek,
};
