/* The program sleeps while nothing else runs. */
#include "annotate/analysis/findings/delays.h"
#include "annotate/analysis/findings/rule.h"

static void seek(struct inquiry *inquiry)
{
    delays_seek(inquiry, WAIT_SLEEP, "sleeps", "");
}

const struct rule rule_sleep = {
    .kind = "sleep",
    .hint = "Sleep less, or block until the event itself: on a condition variable, or in poll.",
    .seek = seek,
};
