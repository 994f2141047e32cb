/* The cost of a line of the user's grows much faster than the input. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/growth/outlook.h"

enum {
    MOST_NAMED = 2,
    EXPLOSIVE = 4, /* An exponent that nested loops seldom pass. */
};

static const char *hint_for(const struct inquiry *inquiry, const struct measure *measure,
                            const struct growth *growth)
{
    if (growth_exponent_or_bound(growth) > EXPLOSIVE)
        return "If it solves the same smaller problem again and again, remember the results.";
    if (inquiry_is_of_heap(inquiry, measure))
        return "If it copies all items for each item, append in place; if it keeps a table of all "
               "pairs, keep only the rows in use.";
    if (inquiry_has_trait(inquiry, measure, TRAIT_TIMES_CALLS))
        return "If it reads or writes all items for each item, do that once, or only for what "
               "changed.";
    return inquiry->rule->hint;
}

static void seek_in(struct inquiry *inquiry, const struct measure *measure)
{
    if (!inquiry_has_shares(inquiry, measure))
        return;
    AUTO_FREE struct prospects prospects = outlook_of(inquiry->tally, measure);
    uint32_t named = 0;
    ARRAY_EACH (prospect, prospects) {
        struct spot spot = {prospect->function, prospect->line};
        if (!outlook_is_steep(prospect) || named == MOST_NAMED ||
            inquiry_is_explained(inquiry, spot))
            continue;
        named++;
        const char *later = sentence_percent(inquiry, prospect->later_share);
        SAY(inquiry, "%s grows as %s: %s now", sentence_spot(inquiry, spot, true),
            growth_words_or_bound(inquiry->arena, &prospect->growth),
            sentence_share(inquiry, measure, prospect->share));
        if (prospect->growth.is_good)
            SAY(inquiry, ", %s%s at " OUTLOOK_WORDS, *later == '>' ? "" : "about ", later);
        inquiry_add(inquiry, prospect->share, spot)->hint =
            hint_for(inquiry, measure, &prospect->growth);
        ARRAY_PUSH(inquiry->explained, (struct explained){.spot = spot});
    }
}

/* Waiting or memory may rank today, and computing still overtake it at a larger size. */
static void seek(struct inquiry *inquiry)
{
    const struct measure *shown = growth_measure(inquiry->selection);
    seek_in(inquiry, shown);
    ARRAY_EACH (measure, inquiry->measures->all) {
        if (measure->type->role != ROLE_INSTRUCTIONS || !growth_is_known(inquiry->tally, measure))
            continue;
        if (measure != shown)
            seek_in(inquiry, measure);
        break;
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
