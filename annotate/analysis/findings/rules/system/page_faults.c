/* Cost goes to the first touch of pages. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.1;

static void seek(struct inquiry *inquiry)
{
    spending_seek(inquiry, CAUSE_PAGE_FAULTS, LEAST_SHARE, "Page faults take");
}

const struct rule rule_page_faults = {
    .kind = "page-faults",
    .hint = "The first touch of each page enters the kernel: use less memory, or reuse it.",
    .seek = seek,
};
