/* The program sleeps while nothing else runs. */
#include "annotate/analysis/findings/delays.h"
#include "annotate/analysis/findings/rule.h"

static void seek(struct inquiry *inquiry)
{
    delays_seek(inquiry, WAIT_SLEEP, "sleeps", "");
}

const struct rule rule_sleep = {
    .kind = "sleep",
    .hint = "Sleep less, or let the event itself end the wait, through a condition variable or a "
            "file descriptor.",
    .seek = seek,
};
