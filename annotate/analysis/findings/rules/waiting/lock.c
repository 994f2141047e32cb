/* Threads queue for a lock. */
#include "annotate/analysis/findings/delays.h"
#include "annotate/analysis/findings/rule.h"

static void seek(struct inquiry *inquiry)
{
    delays_seek(inquiry, WAIT_LOCK, "waits", " for a lock");
}

const struct rule rule_lock = {
    .kind = "lock",
    .hint = "Do less while holding the lock, or give each thread its own data and combine it "
            "afterwards.",
    .seek = seek,
};
