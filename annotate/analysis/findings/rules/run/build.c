/* The hot code was compiled in a way that makes its profile mislead. */
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.3;

/* By function of the tally. Any profile that saw the binary knows. The caller frees the array. */
static bool *functions_with(const struct tally *tally, enum function_build build)
{
    bool *marked = memory_zeroed(tally->functions.count, sizeof *marked);
    ARRAY_EACH (part, tally->parts)
        for (uint32_t id = 1; id < part->profile->functions.count; id++)
            marked[part->functions[id]] |= part->profile->functions.at[id].build == build;
    marked[UNKNOWN] = false;
    return marked;
}

/* What unoptimised code calls in libraries costs what it should. A sanitizer's own library, and the
 * calls that it intercepts, do not. */
static void report(struct inquiry *inquiry, enum function_build build, const char *how,
                   const char *hint)
{
    const struct tally *tally = inquiry->tally;
    AUTO_FREE bool *marked = functions_with(tally, build);
    double share = 0, caused = 0;
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (marked[id])
            share += measure_share(inquiry->cost, tally, costs_read(&tally->function_self, id));
    const struct charge *largest = NULL;
    ARRAY_EACH (charge, inquiry->ledger.charges) {
        if (!charge->traced || !(marked[charge->function] || marked[charge->host]))
            continue;
        largest = largest ? largest : charge;
        caused += charge->share;
    }
    share = build == BUILD_SANITIZED ? MAX(share, caused) : share;
    if (!largest || share < LEAST_SHARE || !inquiry_is_solid(inquiry, inquiry->cost, share))
        return;
    SAY(inquiry, "Code that was compiled %s, such as %s, has %s", how,
        sentence_function(inquiry, largest->function),
        sentence_share(inquiry, inquiry->cost, MIN(share, 1)));
    inquiry_add(inquiry, share, (struct spot){largest->function, UNKNOWN})->hint = hint;
}

static void seek(struct inquiry *inquiry)
{
    if (!inquiry->cost)
        return;
    report(inquiry, BUILD_SANITIZED, "with a sanitizer",
           "Its checks distort the profile: build with -O2 and without -fsanitize, and profile "
           "again.");
    report(inquiry, BUILD_UNOPTIMISED, "without optimisation (-O0)", inquiry->rule->hint);
}

const struct rule rule_build = {
    .kind = "build",
    .hint =
        "Build with the optimisation that you ship, such as -O2, and profile again: other lines "
        "may be hot then.",
    .seek = seek,
    .always_kept = true,
};
