/* One line of the user's dominates. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/symbols/names/spelling.h"

static const double LEAST_SHARE = 0.2;

static void seek(struct inquiry *inquiry)
{
    ARRAY_EACH (charge, inquiry->ledger.charges) {
        struct spot spot = ledger_spot(charge);
        if (charge->cause != CAUSE_OWN || !spot.line || charge->share < LEAST_SHARE ||
            !inquiry_is_solid(inquiry, inquiry->cost, charge->share) ||
            inquiry_is_explained(inquiry, spot))
            continue;
        SAY(inquiry, "%s", sentence_line(inquiry, spot.line));
        /* Where a table of lines names no function, its title stands in for one. */
        if (!inquiry_has_trait(inquiry, inquiry->cost, TRAIT_QUOTES_SOURCE) &&
            !name_is_missing(inquiry->tally->functions.at[spot.function].name))
            SAY(inquiry, " in %s", sentence_function(inquiry, spot.function));
        SAY(inquiry, " has %s", sentence_share(inquiry, inquiry->cost, charge->share));
        inquiry_add(inquiry, charge->share, spot);
        ARRAY_PUSH(inquiry->explained, (struct explained){.spot = spot});
    }
}

const struct rule rule_hot_line = {
    .kind = "hot-line",
    .hint = "Run it less often, or do less in it.",
    .seek = seek,
};
