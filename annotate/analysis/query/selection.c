#include "annotate/analysis/query/selection.h"
#include "annotate/analysis/query/waiting.h"

/* A miss event earns a column when its penalty is this share of the estimated cycles. */
static const double NOTABLE_PENALTY = 0.02;

struct bid {
    const struct measure *measure;
    double worth; /* Above 1, each tool's best; at most 0, not shown unless asked for. */
};

static uint32_t part_of(const struct measures *measures, const struct measure *measure)
{
    return measures->tally->columns.at[measure->column].part;
}

static double penalty_share(const struct measures *measures, const struct measure *miss)
{
    const struct measure *cycles =
        measures_find_in(measures, part_of(measures, miss), EVENT_ESTIMATED_CYCLES);
    const int64_t *totals = measures->tally->totals;
    if (!cycles || measure_count(cycles, totals) <= 0)
        return 0;
    return miss->type->penalty * (double)measure_count(miss, totals) /
           (double)measure_count(cycles, totals);
}

static double worth_of_quotient(const struct measures *measures, const struct measure *quotient)
{
    if (quotient->kind == MEASURE_RATIO)
        return 0.5;
    double best = 0;
    bool leads = false;
    for (uint32_t i = 0; i < quotient->over.count; i++) {
        const char *name = measures->tally->columns.at[quotient->over.terms[i].column].event->name;
        const struct measure *miss = measures_find_in(measures, part_of(measures, quotient), name);
        best = MAX(best, penalty_share(measures, miss));
        leads |= miss->type->leads;
    }
    return best < NOTABLE_PENALTY ? 0 : leads ? 0.45 : best / 8;
}

static double worth_of(const struct measures *measures, const struct measure *measure)
{
    const struct tally *tally = measures->tally;
    const struct part *part = tally_part_of(tally, measure->column);
    if (measure->kind != MEASURE_EVENT)
        return measure->kind == MEASURE_SUM ? 0 : worth_of_quotient(measures, measure);
    const struct event_type *type = measure->type;
    if (type->simulated && type->penalty) {
        double share = penalty_share(measures, measure);
        if (type->leads)
            return share < NOTABLE_PENALTY ? 0.01 : 0.9;
        return share < NOTABLE_PENALTY ? 0 : MIN(share, 0.8);
    }
    if (type->simulated)
        return type->role == ROLE_INSTRUCTIONS && measures_find(measures, measure->name) == measure;
    if (profile_has(part->profile, TRAIT_SEES_SYSTEM)) {
        /* With one event, the count of samples tells the same story and how sure it is.
         * With several, it counts those of them all, and belongs beside none. */
        bool one_event = part->profile->events.count <= 3;
        if (type->role == ROLE_SAMPLES)
            return one_event;
        if (one_event)
            return 0;
    }
    return 0.9 / (1 + measure->column - part->first_column);
}

static int worthiest_first(const void *left, const void *right)
{
    const struct bid *a = left, *b = right;
    return a->worth != b->worth ? ORDER(b->worth, a->worth) : ORDER(a->measure, b->measure);
}

static void choose_few(const struct selection *selection, uint32_t most, bool *chosen)
{
    const struct measures *measures = &selection->measures;
    AUTO_FREE ARRAY(struct bid) bids = {0};
    ARRAY_EACH (measure, measures->all)
        ARRAY_PUSH(
            bids,
            (struct bid){measure, measure == selection->rank ? 2 : worth_of(measures, measure)});
    ARRAY_SORT(bids, worthiest_first);
    AUTO_FREE bool *part_shown = memory_zeroed(measures->tally->parts.count, sizeof *part_shown);
    uint32_t count = 0;
    ARRAY_EACH (bid, bids) {
        bool *shown = &part_shown[part_of(measures, bid->measure)];
        if (!*shown && measure_adds_up(bid->measure)) {
            *shown = true;
            chosen[bid->measure - measures->all.at] = true;
            count++;
        }
    }
    ARRAY_EACH (bid, bids) {
        bool *flag = &chosen[bid->measure - measures->all.at];
        if (!*flag && bid->worth > 0 && count < most) {
            *flag = true;
            count++;
        }
    }
}

static bool choose_named(struct selection *selection, const struct string_list *names, bool *chosen,
                         struct diag *diag)
{
    const struct measures *measures = &selection->measures;
    ARRAY_EACH (name, *names) {
        if (strcmp(*name, "all") == 0 && !measures_find(measures, *name)) {
            for (uint32_t i = 0; i < measures->all.count; i++)
                chosen[i] = true;
            continue;
        }
        const struct measure *measure = measures_require(measures, *name, diag);
        if (!measure)
            return false;
        chosen[measure - measures->all.at] = true;
        if (!selection->rank && measure_adds_up(measure))
            selection->rank = measure;
    }
    return true;
}

/* Scripts, which get every column, keep the input's own first event. */
static const struct measure *default_rank(const struct measures *measures, bool for_people)
{
    const struct measure *first = measures->all.at, *better = NULL;
    if (for_people && first->type->better)
        better = measures_find_in(measures, part_of(measures, first), first->type->better);
    return better && measure_count(better, measures->tally->totals) ? better : first;
}

static bool knows_callers(const struct tally *tally, const struct measure *measure)
{
    uint32_t part = tally->columns.at[measure->column].part;
    return part_set_has(tally->with_inclusive, part) &&
           !part_set_has(tally->with_lower_bounds, part);
}

bool selection_time_lacks_callers(const struct selection *selection)
{
    return selection->reason == RANK_TIME && !knows_callers(selection->tally, selection->rank) &&
           knows_callers(selection->tally, selection->measures.all.at);
}

void selection_need_callers(struct selection *selection)
{
    if (!selection_time_lacks_callers(selection))
        return;
    selection->rank = selection->measures.all.at;
    selection->reason = RANK_NO_CALLERS;
}

/* Counts of instructions hide what is slow for another reason, such as misses or the kernel. */
static void prefer_time(struct selection *selection)
{
    const struct tally *tally = selection->tally;
    if (!selection->rank->type->simulated)
        return;
    bool needs_lines = tally_part_of(tally, selection->rank->column)->has_lines;
    ARRAY_EACH (measure, selection->measures.all) {
        const struct part *part = tally_part_of(tally, measure->column);
        double samples;
        if ((measure->type->role != ROLE_CLOCK && measure->type->role != ROLE_CYCLES) ||
            !profile_has(part->profile, TRAIT_SEES_SYSTEM) || (needs_lines && !part->has_lines) ||
            !tally_samples(tally, tally->totals, measure->column, &samples))
            continue;
        selection->reason = samples < TRUSTED_SAMPLES ? RANK_FEW_SAMPLES : RANK_TIME;
        if (selection->reason == RANK_TIME) {
            selection->rank = measure;
            break;
        }
    }
    if (tally->study->filtered)
        selection_need_callers(selection);
}

/* In a run that mostly waits, the hottest line may be harmless. */
static void prefer_delay(struct selection *selection)
{
    struct waiting waiting = waiting_of(&selection->measures);
    if (waiting.share < WAITING_MOSTLY || waiting.placed < waiting.share / 2)
        return;
    selection->rank = waiting.delay;
    selection->reason = RANK_WAITING;
}

bool selection_make(struct selection *selection, const struct tally *tally,
                    const struct string_list *names, uint32_t most, struct diag *diag)
{
    *selection = (struct selection){.tally = tally, .measures = measures_of(tally)};
    const struct measures *measures = &selection->measures;
    AUTO_FREE bool *chosen = memory_zeroed(measures->all.count, sizeof *chosen);
    bool ok = choose_named(selection, names, chosen, diag);
    if (!selection->rank && measures->all.count) {
        selection->rank = default_rank(measures, most > 0);
        if (most && names->count < 2) {
            prefer_time(selection);
            prefer_delay(selection);
        }
    }
    if (names->count < 2 && most)
        choose_few(selection, most, chosen);
    for (uint32_t i = 0; i < measures->all.count; i++) {
        const struct measure *measure = &measures->all.at[i];
        bool every_event = names->count < 2 && !most && measure->kind == MEASURE_EVENT;
        bool may_rank = measure == selection->rank || (!i && selection->reason == RANK_TIME);
        if (chosen[i] || every_event || may_rank)
            ARRAY_PUSH(selection->shown, measure);
        else
            ARRAY_PUSH(selection->left_out, measure);
    }
    return ok;
}

void selection_free(struct selection *selection)
{
    measures_free(&selection->measures);
    free(selection->shown.at);
    free(selection->left_out.at);
    *selection = (struct selection){0};
}
