/* A line of the user's allocates again and again, and does not free. */
#include "annotate/analysis/findings/holdings.h"
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.1; /* Of the bytes that are left. */

/* Only Memcheck knows what is lost. Elsewhere, a few blocks are more likely tables and buffers. */
static const struct evidence {
    const char *bytes, *blocks, *verb;
    double least_bytes, least_blocks;
} evidence[] = {
    {"DB", "DBk", "loses", 1, 1},
    {"end-bytes", EVENT_END_BLOCKS, "never frees", 10000, 10},
    {"curB", "curBk", "never frees", 10000, 10},
};

static bool weigh(struct inquiry *inquiry, const struct evidence *by)
{
    AUTO(holdings) blocks = holdings_of(inquiry, NULL, by->blocks);
    if (!blocks.profile)
        return false;
    AUTO(holdings) bytes = holdings_of(inquiry, blocks.profile, by->bytes);
    AUTO(holdings) peak = holdings_of(inquiry, blocks.profile, "peak-bytes");
    ARRAY_EACH (left, bytes.all) {
        double count = holdings_at(&blocks, left->spot);
        if (left->count < MAX(by->least_bytes, LEAST_SHARE * bytes.total) ||
            count < by->least_blocks)
            continue;
        SAY(inquiry, "%s %s %s in %s %s", sentence_spot(inquiry, left->spot, true), by->verb,
            sentence_bytes(inquiry, left->count), sentence_count(inquiry, count),
            count > 1 ? "blocks" : "block");
        double at_peak = holdings_at(&peak, left->spot);
        if (at_peak > 0)
            SAY(inquiry, ", and holds %s of the heap at its peak",
                sentence_percent(inquiry, at_peak / peak.total));
        inquiry_add(inquiry, left->count / MAX(bytes.total, peak.total), left->spot);
    }
    return true;
}

static void seek(struct inquiry *inquiry)
{
    for (size_t i = 0; i < COUNT_OF(evidence) && !weigh(inquiry, &evidence[i]); i++)
        continue;
}

const struct rule rule_leak = {
    .kind = "leak",
    .hint = "Free each block after its last use, unless all of them are needed until the end.",
    .seek = seek,
};
