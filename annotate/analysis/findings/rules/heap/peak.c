/* A line of the user's holds much of the heap when that is largest. */
#include "annotate/analysis/findings/holdings.h"
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.2;
static const double LEAST_BYTES = 100000;
/* The part of a line's bytes below which it is said how little is written. */
static const double LITTLE_WRITTEN = 0.5;

static const struct evidence {
    const char *event, *moment;
} evidence[] = {
    {"peak-bytes", "at its peak"},
    {"inuse_space", "when the profile was taken"},
};

static bool is_leak(const struct inquiry *inquiry, struct spot spot, double share)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == rule_leak.kind && finding->place.line == spot.line &&
            (spot.line || finding->place.function == spot.function) && finding->share > share / 2)
            return true;
    return false;
}

static void say_unused(struct inquiry *inquiry, const struct profile *profile, struct spot spot)
{
    AUTO(holdings) bytes = holdings_of(inquiry, profile, "bytes");
    AUTO(holdings) written = holdings_of(inquiry, profile, "written-bytes");
    double used = holdings_at(&written, spot), all = holdings_at(&bytes, spot);
    if (written.profile && used < LITTLE_WRITTEN * all)
        SAY(inquiry, "; %s of what it allocates is written to",
            used > 0 ? sentence_percent(inquiry, used / all) : "none");
}

static bool weigh(struct inquiry *inquiry, const struct evidence *by)
{
    AUTO(holdings) bytes = holdings_of(inquiry, NULL, by->event);
    ARRAY_EACH (held, bytes.all) {
        double share = held->count / bytes.total;
        if (share < LEAST_SHARE || held->count < LEAST_BYTES || is_leak(inquiry, held->spot, share))
            continue;
        SAY(inquiry, "%s holds %s, %s of the heap %s", sentence_spot(inquiry, held->spot, true),
            sentence_bytes(inquiry, held->count), sentence_percent(inquiry, share), by->moment);
        say_unused(inquiry, bytes.profile, held->spot);
        inquiry_add(inquiry, share, held->spot);
    }
    return bytes.profile != NULL;
}

static void seek(struct inquiry *inquiry)
{
    for (size_t i = 0; i < COUNT_OF(evidence) && !weigh(inquiry, &evidence[i]); i++)
        continue;
}

const struct rule rule_peak_heap = {
    .kind = "peak-heap",
    .hint = "Ask for less here, work through the data in pieces, or free it sooner.",
    .seek = seek,
};
