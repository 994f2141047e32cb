/* Cost goes to the allocator. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.1;

static void seek(struct inquiry *inquiry)
{
    spending_seek(inquiry, CAUSE_ALLOCATION, LEAST_SHARE, "Allocating and freeing take");
}

const struct rule rule_allocation = {
    .kind = "allocation",
    .hint = "Allocate once and reuse the memory, or reserve room in advance.",
    .seek = seek,
};
