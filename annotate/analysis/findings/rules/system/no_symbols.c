/* Cost has no function's name. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.2;

static void seek(struct inquiry *inquiry)
{
    if (!inquiry->cost)
        return;
    /* What --own could give to no line has lost its name, and did not lack one. */
    const char *filter =
        profile_fact(tally_part_of(inquiry->tally, inquiry->cost->column)->profile, FACT_FILTER);
    if (!span_starts(span_of(filter), "--own"))
        spending_seek(inquiry, CAUSE_NO_SYMBOLS, LEAST_SHARE, "Code without symbols has");
}

const struct rule rule_no_symbols = {
    .kind = "no-symbols",
    .hint = "Build with -g and do not strip, or install the debug symbols.",
    .seek = seek,
};
