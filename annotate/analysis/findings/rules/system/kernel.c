/* Cost goes to the kernel: by samples, or else by a whole run's times. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/findings/spending.h"

static const double LEAST_SHARE = 0.1;
static const double LEAST_RUN_SHARE = 0.25;

static void seek(struct inquiry *inquiry)
{
    spending_seek(inquiry, CAUSE_KERNEL, LEAST_SHARE, "The kernel takes");
    if (inquiry_has_found(inquiry, &rule_kernel) || inquiry_has_found(inquiry, &rule_page_faults) ||
        (inquiry_has_found(inquiry, &rule_io) &&
         inquiry_has_trait(inquiry, inquiry->cost, TRAIT_SEES_SYSTEM)))
        return;
    for (struct counter_run run = {0}; counter_next_run(inquiry->counted, &run);) {
        double kernel = counter_seconds(run, "sys"), all = kernel + counter_seconds(run, "user");
        if (all < LEAST_SECONDS || kernel / all < LEAST_RUN_SHARE)
            continue;
        SAY(inquiry, "%s spends %s of its CPU time in the kernel (%s of %s)",
            sentence_run(inquiry, run), sentence_percent(inquiry, kernel / all),
            sentence_time(inquiry, kernel), sentence_time(inquiry, all));
        inquiry_add(inquiry, kernel / all, (struct spot){0});
    }
}

const struct rule rule_kernel = {
    .kind = "kernel",
    .hint = "Make fewer system calls ('strace -c' counts them), and touch less new memory.",
    .seek = seek,
};
