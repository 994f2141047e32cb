#include "annotate/analysis/findings/inquiry.h"

bool has_shares(const struct tally *tally, const struct measure *measure)
{
    if (!measure)
        return false;
    const struct event *event = tally->columns.at[measure->column].event;
    return event->total > 0 && event->magnitude == (uint64_t)event->total &&
           measure_count(measure, tally->totals) > 0;
}

bool is_solid(const struct tally *tally, struct portion portion)
{
    double samples;
    return !tally_samples(tally, tally->totals, portion.measure->column, &samples) ||
           samples * portion.share > LEAST_SAMPLES - 0.5;
}

static bool is_time(const struct measure *measure)
{
    return event_seconds_per(measure->unit) > 0 || measure->type->role == ROLE_CYCLES;
}

bool has_finding(const struct inquiry *inquiry, enum finding_kind kind)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == kind)
            return true;
    return false;
}

bool is_trusted_time(const struct tally *tally, const struct measure *measure)
{
    double samples;
    return is_time(measure) && has_shares(tally, measure) &&
           tally_samples(tally, tally->totals, measure->column, &samples) &&
           samples >= TRUSTED_SAMPLES;
}

/* Time is what the user wants back, and perf sees more of it than gprof. Estimated cycles come
 * next, as they put instructions and misses on one scale. */
static const struct measure *choose_cost(const struct selection *selection)
{
    static const unsigned timers[] = {TRAIT_SEES_SYSTEM, TRAIT_SEES_PROGRAM};
    const struct tally *tally = selection->tally;
    if (selection->rank != selection->measures.all.at)
        return has_shares(tally, selection->rank) ? selection->rank : NULL;
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        ARRAY_EACH (measure, selection->measures.all)
            if (profile_has(tally->columns.at[measure->column].profile, timers[i]) &&
                is_trusted_time(tally, measure))
                return measure;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_SUM && has_shares(tally, measure))
            return measure;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_EVENT && has_shares(tally, measure))
            return measure;
    return NULL;
}

static int largest_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->share != b->share)
        return ORDER(b->share, a->share);
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    if (a->spot.line != b->spot.line)
        return ORDER(a->spot.line, b->spot.line);
    if (a->spot.function != b->spot.function)
        return ORDER(a->spot.function, b->spot.function);
    return a->run != b->run ? ORDER(a->run, b->run)
                            : strcmp(span_of(a->tool).at, span_of(b->tool).at);
}

/* A doubt about the samples bears on all the rest, so it always stays. */
static void keep_a_handful(struct findings *found)
{
    uint32_t kept = 0, of_kind[FINDING_KIND_COUNT] = {0};
    ARRAY_SORT(*found, largest_first);
    ARRAY_EACH (finding, *found)
        if (finding->kind == FINDING_FEW_SAMPLES ||
            (kept < MOST_FINDINGS && of_kind[finding->kind]++ < MOST_OF_A_KIND))
            found->at[kept++] = *finding;
    found->count = kept;
}

struct findings findings_seek(const struct selection *selection)
{
    struct inquiry inquiry = {
        .tally = selection->tally,
        .measures = &selection->measures,
        .cost = choose_cost(selection),
        .owners = owners_of(selection->tally),
    };
    if (inquiry.cost) {
        inquiry.ledger = ledger_of(&inquiry.owners, inquiry.cost);
        seek_misses(&inquiry);
        seek_cheap_calls(&inquiry);
        seek_hot_code(&inquiry);
        seek_causes(&inquiry);
    }
    seek_in_counters(&inquiry);
    seek_blind_spots(&inquiry);
    ledger_free(&inquiry.ledger);
    owners_free(&inquiry.owners);
    keep_a_handful(&inquiry.found);
    return inquiry.found;
}
