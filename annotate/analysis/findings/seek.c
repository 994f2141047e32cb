#include "annotate/analysis/findings/seek.h"

#include "annotate/analysis/findings/rule.h"

enum {
    MOST_FINDINGS = 6,
    MOST_OF_A_KIND = 2,
};

#define POINT_TO_RULE(name) &rule_##name,
static const struct rule *const rules[] = {RULES(POINT_TO_RULE)};

/* Memory has rules of its own. */
static bool is_cost(const struct inquiry *inquiry, const struct measure *measure)
{
    if (!inquiry_has_shares(inquiry, measure))
        return false;
    ARRAY_EACH (event, inquiry->tally->columns.at[measure->column].profile->events) {
        enum event_role role = event_type_of(span_of(event->name))->role;
        if (role == ROLE_HEAP || role == ROLE_HEAP_PEAK)
            return false;
    }
    return true;
}

/* Time is what the user wants back, and the more of the run a tool sees, the better. Estimated
 * cycles come next, as they put instructions and misses on one scale. */
static const struct measure *choose_cost(const struct inquiry *inquiry,
                                         const struct selection *selection)
{
    static const unsigned timers[] = {TRAIT_SEES_SYSTEM, TRAIT_SEES_PROGRAM};
    if (selection->reason != RANK_TIME && selection->rank != selection->measures.all.at)
        return is_cost(inquiry, selection->rank) ? selection->rank : NULL;
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        ARRAY_EACH (measure, selection->measures.all)
            if (inquiry_has_trait(inquiry, measure, timers[i]) &&
                inquiry_is_trusted_time(inquiry, measure))
                return measure;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_SUM && inquiry_has_shares(inquiry, measure))
            return measure;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_EVENT && is_cost(inquiry, measure))
            return measure;
    return NULL;
}

static void run_rules(struct inquiry *inquiry, bool that_explain)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        inquiry->rule = rules[i];
        if (rules[i]->explains == that_explain)
            rules[i]->seek(inquiry);
    }
}

static size_t row_of(const struct finding *finding)
{
    size_t row = 0;
    while (rules[row]->kind != finding->kind)
        row++;
    return row;
}

static int largest_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->share != b->share)
        return ORDER(b->share, a->share);
    if (a->kind != b->kind)
        return ORDER(row_of(a), row_of(b));
    if (a->place.line != b->place.line)
        return ORDER(a->place.line, b->place.line);
    if (a->place.function != b->place.function)
        return ORDER(a->place.function, b->place.function);
    return strcmp(a->text, b->text);
}

static void keep_a_handful(struct findings *found)
{
    uint32_t kept = 0, of_kind[COUNT_OF(rules)] = {0};
    ARRAY_SORT(*found, largest_first);
    ARRAY_EACH (finding, *found) {
        size_t row = row_of(finding);
        if (rules[row]->always_kept || (kept < MOST_FINDINGS && of_kind[row]++ < MOST_OF_A_KIND))
            found->at[kept++] = *finding;
    }
    found->count = kept;
}

struct findings findings_seek(struct arena *arena, const struct selection *selection)
{
    struct inquiry inquiry = {
        .tally = selection->tally,
        .measures = &selection->measures,
        .counted = study_profile_with(selection->tally->study, TRAIT_WHOLE_RUNS),
        .causes = causes_of(selection->tally),
        .arena = arena,
    };
    inquiry.cost = choose_cost(&inquiry, selection);
    if (inquiry.cost)
        inquiry.ledger = ledger_of(&inquiry.causes, inquiry.cost);
    run_rules(&inquiry, true);
    run_rules(&inquiry, false);
    ledger_free(&inquiry.ledger);
    causes_free(&inquiry.causes);
    free(inquiry.explained.at);
    buffer_free(&inquiry.sentence);
    keep_a_handful(&inquiry.found);
    return inquiry.found;
}
