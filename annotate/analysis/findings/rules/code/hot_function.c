/* One function of the user's dominates, and nothing else is said of it. */
#include "annotate/analysis/findings/rule.h"

static const double LEAST_SHARE = 0.3;
/* The part of the function that its costliest line needs, to be named. */
static const double TOP_LINE_PART = 0.15;

static void seek(struct inquiry *inquiry)
{
    for (uint32_t id = 1; inquiry->cost && id < inquiry->tally->functions.count; id++) {
        struct spot spot = {id, UNKNOWN};
        double share = inquiry->ledger.own[id];
        if (share < LEAST_SHARE || !inquiry_is_solid(inquiry, inquiry->cost, share) ||
            inquiry->causes.of[id] != CAUSE_OWN || inquiry_is_explained(inquiry, spot))
            continue;
        /* As in `top`, which counts the library code that is inlined in it too. */
        const int64_t *self = costs_read(&inquiry->tally->function_self, id);
        share = MAX(share, measure_share(inquiry->cost, inquiry->tally, self));
        SAY(inquiry, "%s has %s", sentence_spot(inquiry, spot, true),
            sentence_share(inquiry, inquiry->cost, share));
        ARRAY_EACH (charge, inquiry->ledger.charges) {
            if (charge->cause == CAUSE_OWN && charge->host == id && charge->line &&
                charge->share >= share * TOP_LINE_PART) {
                SAY(inquiry, "; its costliest line is %s, with %s",
                    sentence_line(inquiry, charge->line), sentence_percent(inquiry, charge->share));
                break;
            }
        }
        inquiry_add(inquiry, share, spot);
    }
}

const struct rule rule_hot_function = {
    .kind = "hot-function",
    .hint = "Look for a better algorithm here before tuning lines.",
    .seek = seek,
};
