#include "annotate/analysis/budget/trust.h"

#include "parsers/model/vocabulary.h"

/* Some programs, like diff, end with another status than 0 when all is well, and a baseline that
 * ended the same way vouches for that. One that gave up early only makes the gate stricter. */
static bool is_usual_failure(const struct study *const studies[SIDES], enum side side)
{
    int status = studies[side]->provenance.exit_status;
    return status && studies[SIDE_OLD] && studies[SIDE_OLD]->provenance.exit_status == status;
}

static const char *objection_to(const struct doubt *doubt, const char *tool,
                                const struct study *const studies[SIDES], enum side side,
                                struct arena *arena)
{
    int status = studies[side]->provenance.exit_status;
    if (doubt->kind == DOUBT_FAILED && status)
        return arena_printf(arena,
                            "the program failed with exit status %d; if that is how it should end, "
                            "give a --baseline that ended the same way",
                            status);
    const char *advice = doubt_advice(doubt);
    return arena_printf(arena, "the %s is in doubt (%s): %s%s%s",
                        side == SIDE_OLD ? "baseline" : "run", doubt_words[doubt->kind],
                        doubt_message(arena, doubt, tool), advice ? "; " : "", span_of(advice).at);
}

/* The fact holds the options as typed, and stays with an export. */
static bool is_filtered(const struct profile *profile, const char *option)
{
    return span_contains(span_of(profile_fact(profile, FACT_FILTER)), option);
}

/* Whether callers decided which cost is kept. */
static bool is_chosen_by_callers(const struct profile *profile)
{
    return is_filtered(profile, "--focus '") || is_filtered(profile, "--ignore '");
}

static enum doubt_reach reach_of(const struct budget_rule *rule, const struct profile *profile)
{
    bool is_moved = rule->scope != BUDGET_TOTAL &&
                    (is_filtered(profile, "--own") || is_filtered(profile, "--hide '"));
    return rule->inclusive || is_moved || is_chosen_by_callers(profile) ? REACH_CALLERS
                                                                        : REACH_SELF;
}

struct trust trust_weigh(const struct budget_rule *rule, const struct metric *metric,
                         const struct study *const studies[SIDES], struct arena *arena)
{
    struct trust trust = {0};
    for (enum side side = rule->kind == BUDGET_GROWTH ? SIDE_OLD : SIDE_NEW; side < SIDES; side++) {
        const struct profile *profile = metric->side[side].profile;
        const struct producer *producer = profile->producer;
        struct doubts doubts = study_doubts(studies[side], producer);
        ARRAY_EACH (doubt, doubts) {
            if (!doubt_touches(doubt, reach_of(rule, profile)) ||
                (doubt->kind == DOUBT_FAILED && is_usual_failure(studies, side)) ||
                (trust.objection && !trust.is_lower_bound))
                continue;
            trust.objection = objection_to(doubt, producer->name, studies, side, arena);
            trust.is_lower_bound = side == SIDE_NEW && doubt->kind == DOUBT_BROKEN_STACKS &&
                                   !is_chosen_by_callers(profile);
        }
        free(doubts.at);
    }
    return trust;
}
