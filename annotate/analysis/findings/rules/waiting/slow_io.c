/* The program waits for a disk, a pipe or the network while nothing else runs. */
#include "annotate/analysis/findings/delays.h"
#include "annotate/analysis/findings/rule.h"

static void seek(struct inquiry *inquiry)
{
    delays_seek(inquiry, WAIT_IO, "waits", " for input or output");
}

const struct rule rule_slow_io = {
    .kind = "io",
    .hint = "Make fewer and larger requests, sync less often, or do other work while they are "
            "under way.",
    .seek = seek,
};
