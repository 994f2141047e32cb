/* Cost goes to reading and writing. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.1;

static void seek(struct inquiry *inquiry)
{
    spending_seek(inquiry, CAUSE_IO, LEAST_SHARE, "Input and output take");
}

const struct rule rule_io = {
    .kind = "io",
    .hint = "Read and write less, in larger pieces, and do not flush after each one.",
    .seek = seek,
};
