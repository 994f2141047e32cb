/* A line of the user's allocates many blocks that are soon freed. */
#include "annotate/analysis/findings/holdings.h"
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.1; /* Of all blocks. */
static const double LEAST_BLOCKS = 10000;

/* Go knows no lifetimes, but what its collector has taken back was garbage. */
static const struct evidence {
    const char *brief, *kept; /* Their difference is the short-lived blocks. */
    const char *blocks, *bytes, *noun;
} evidence[] = {
    {EVENT_SHORT_LIVED_BLOCKS, "", "blocks", "bytes", "short-lived blocks"},
    {"alloc_objects", "inuse_objects", "alloc_objects", "alloc_space",
     "blocks that become garbage"},
};

static bool weigh(struct inquiry *inquiry, const struct evidence *by)
{
    AUTO(holdings) brief = holdings_of(inquiry, NULL, by->brief);
    if (!brief.profile)
        return false;
    AUTO(holdings) kept = holdings_of(inquiry, brief.profile, by->kept);
    AUTO(holdings) blocks = holdings_of(inquiry, brief.profile, by->blocks);
    AUTO(holdings) bytes = holdings_of(inquiry, brief.profile, by->bytes);
    ARRAY_EACH (holding, brief.all) {
        struct spot spot = holding->spot;
        double count = holding->count - holdings_at(&kept, spot), all = holdings_at(&blocks, spot);
        if (count < MAX(LEAST_BLOCKS, LEAST_SHARE * blocks.total) || count > all ||
            (*by->kept && (!kept.profile || count < all / 2)))
            continue;
        SAY(inquiry, "%s allocates %s %s, %s of all blocks", sentence_spot(inquiry, spot, true),
            sentence_count(inquiry, count), by->noun,
            sentence_percent(inquiry, count / blocks.total));
        if (bytes.profile)
            SAY(inquiry, "; its average block has %s",
                sentence_bytes(inquiry, holdings_at(&bytes, spot) / all));
        inquiry_add(inquiry, count / blocks.total, spot);
    }
    return true;
}

static void seek(struct inquiry *inquiry)
{
    for (size_t i = 0; i < COUNT_OF(evidence) && !weigh(inquiry, &evidence[i]); i++)
        continue;
}

const struct rule rule_short_lived = {
    .kind = "allocation",
    .hint = "Reuse one buffer across the loop, keep it on the stack, or pass a reference and not a "
            "copy.",
    .seek = seek,
};
