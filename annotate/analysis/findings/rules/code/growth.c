/* The cost of a line of the user's grows much faster than the input. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/growth/outlook.h"

enum {
    MOST_NAMED = 2,
};

static void seek(struct inquiry *inquiry)
{
    const struct measure *measure = growth_measure(inquiry->selection);
    if (!inquiry_has_shares(inquiry, measure))
        return;
    AUTO_FREE struct prospects prospects = outlook_of(inquiry->tally, measure);
    uint32_t named = 0;
    ARRAY_EACH (prospect, prospects) {
        struct spot spot = {prospect->function, prospect->line};
        if (!outlook_is_steep(prospect) || named == MOST_NAMED)
            continue;
        named++;
        const char *later = sentence_percent(inquiry, prospect->later_share);
        SAY(inquiry, "%s grows as %s: %s now, %s%s at " OUTLOOK_WORDS,
            sentence_spot(inquiry, spot, true), growth_words(inquiry->arena, &prospect->growth),
            sentence_share(inquiry, measure, prospect->share), *later == '>' ? "" : "about ",
            later);
        inquiry_add(inquiry, prospect->share, spot);
        ARRAY_PUSH(inquiry->explained, (struct explained){.spot = spot});
    }
}

const struct rule rule_growth = {
    .kind = "growth",
    .hint = "If it searches, counts or shifts all items for each item, keep a hash set, an index "
            "or a running result.",
    .seek = seek,
    .explains = true,
    .leads = true,
};
