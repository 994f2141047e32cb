/* Cost has no function's name. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.2;

static void seek(struct inquiry *inquiry)
{
    spending_seek(inquiry, CAUSE_NO_SYMBOLS, LEAST_SHARE, "Code without symbols has");
}

const struct rule rule_no_symbols = {
    .kind = "no-symbols",
    .hint = "Build with -g and do not strip, or install the debug symbols.",
    .seek = seek,
};
