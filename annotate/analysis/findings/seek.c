#include "annotate/analysis/findings/seek.h"

#include "annotate/analysis/findings/rule.h"

enum {
    MOST_FINDINGS = 6,
    MOST_OF_A_KIND = 2,
};

#define POINT_TO_RULE(name) &rule_##name,
static const struct rule *const rules[] = {RULES(POINT_TO_RULE)};

/* Memory and waiting have rules of its own. */
static bool is_cost(const struct inquiry *inquiry, const struct measure *measure)
{
    return inquiry_has_shares(inquiry, measure) && !inquiry_is_of_heap(inquiry, measure) &&
           !inquiry_has_trait(inquiry, measure, TRAIT_TIMES_CALLS);
}

static bool has_named_event(const struct selection *selection)
{
    return selection->reason == RANK_AS_GIVEN && selection->rank != selection->measures.all.at;
}

/* cachegrind cannot follow a library's inlined code to the line that calls it, and callgrind can.
 */
static const struct measure *better_placed(const struct inquiry *inquiry,
                                           const struct measure *cycles)
{
    static const double much = 0.5;
    const struct tally *tally = inquiry->tally;
    const int64_t *unplaced = costs_read(&tally->line_own, UNKNOWN);
    ARRAY_EACH (measure, inquiry->measures->all)
        if (measure->type->role == ROLE_INSTRUCTIONS && inquiry_has_shares(inquiry, measure) &&
            tally_part_of(tally, measure->column)->has_inlining &&
            measure_share(cycles, tally, unplaced) - measure_share(measure, tally, unplaced) >=
                much &&
            inquiry_has_trait(inquiry, measure, TRAIT_EVERY_INSTRUCTION))
            return measure;
    return cycles;
}

/* Time is what the user wants back, and the more of the run a tool sees, the better. Estimated
 * cycles come next, as they put instructions and misses on one scale. */
static const struct measure *choose_cost(const struct inquiry *inquiry,
                                         const struct selection *selection)
{
    static const unsigned timers[] = {TRAIT_SEES_SYSTEM, TRAIT_SEES_PROGRAM};
    if (has_named_event(selection))
        return is_cost(inquiry, selection->rank) ? selection->rank : NULL;
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        ARRAY_EACH (measure, selection->measures.all)
            if (inquiry_has_trait(inquiry, measure, timers[i]) &&
                inquiry_is_trusted_time(inquiry, measure))
                return measure;
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_SUM && inquiry_has_shares(inquiry, measure))
            return better_placed(inquiry, measure);
    ARRAY_EACH (measure, selection->measures.all)
        if (measure->kind == MEASURE_EVENT && is_cost(inquiry, measure))
            return measure;
    return NULL;
}

static bool shares_out_cpu_time(const struct rule *rule)
{
    static const struct rule *const of_cpu[] = {
        &rule_imbalance,       &rule_hot_line,      &rule_hot_function,
        &rule_cache_misses,    &rule_branch_misses, &rule_cheap_calls,
        &rule_library,         &rule_allocation,    &rule_io,
        &rule_page_faults,     &rule_kernel,        &rule_hot_path,
        &rule_instrumentation, &rule_no_symbols,    &rule_unseen_time,
        &rule_few_samples,
    };
    for (size_t i = 0; i < COUNT_OF(of_cpu); i++)
        if (of_cpu[i] == rule)
            return true;
    return false;
}

static void run_rules(struct inquiry *inquiry, bool that_explain)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        uint32_t first = inquiry->found.count;
        inquiry->rule = rules[i];
        if (rules[i]->explains == that_explain)
            rules[i]->seek(inquiry);
        for (; first < inquiry->found.count; first++)
            inquiry->found.at[first].is_of_cpu = shares_out_cpu_time(rules[i]);
    }
}

/* Makes shares of CPU time shares of the run. Where that mostly waits, a small one is harmless. */
static void allow_for_waiting(struct findings *found, double waiting)
{
    static const double least_waiting = 0.1, least_share = 0.2;
    if (waiting < least_waiting)
        return;
    uint32_t kept = 0;
    ARRAY_EACH (finding, *found) {
        finding->share *= finding->is_of_cpu ? 1 - waiting : 1;
        if (!finding->is_of_cpu || waiting < WAITING_MOSTLY || finding->share >= least_share)
            found->at[kept++] = *finding;
    }
    found->count = kept;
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
    if (rules[row_of(a)]->leads != rules[row_of(b)]->leads)
        return rules[row_of(a)]->leads ? -1 : 1;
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

/* Findings about computing often say one thing in several ways, and a busy machine hides part of
 * the queue for a lock. So the first lock comes second at the latest. */
static void bring_lock_forward(struct findings *found)
{
    uint32_t at = 0;
    while (at < found->count && found->at[at].kind != rule_lock.kind)
        at++;
    for (; at < found->count && at > 1 && found->at[at - 1].is_of_cpu; at--) {
        struct finding lock = found->at[at];
        found->at[at] = found->at[at - 1];
        found->at[at - 1] = lock;
    }
}

static void keep_a_handful(struct findings *found)
{
    uint32_t kept = 0, of_kind[COUNT_OF(rules)] = {0};
    ARRAY_SORT(*found, largest_first);
    bring_lock_forward(found);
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
        .selection = selection,
        .tally = selection->tally,
        .measures = &selection->measures,
        .counted = study_profile_with(selection->tally->study, TRAIT_WHOLE_RUNS),
        .waiting = waiting_of(&selection->measures),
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
    if (!has_named_event(selection))
        allow_for_waiting(&inquiry.found, inquiry.waiting.share);
    keep_a_handful(&inquiry.found);
    return inquiry.found;
}
