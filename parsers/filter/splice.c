/* Each hidden function, or cycle of them, gathers what was spent under it: in hidden code, or in
 * each function that stays. Callees first, it then hands those sums to the calls that lead to it.
 */
#include "parsers/filter/splice.h"

#include "parsers/base/cycles.h"
#include "parsers/model/builder.h"

#include <assert.h>

struct sum {
    /* The key. */
    uint32_t component;
    uint32_t target; /* A function of the copy, or NO_ID for cost in hidden code. */
    uint32_t reenters;

    uint32_t next; /* Of the same component, plus one; or 0. */
    int64_t calls;
};

/* A call into a hidden component. */
struct entry {
    uint32_t component, arc;
};

struct splicer {
    struct shown *shown;
    const struct profile *from;
    struct profile *to;
    uint32_t width;
    uint32_t *component, *first_sum; /* By function, and by component as `next` is. */
    ARRAY(struct sum) sums;
    struct index index;
    struct costs costs; /* By sum. */
    ARRAY(struct entry) entries;
    bool estimated;
};

static void gather(struct splicer *splicer, uint32_t location, struct sum sum, const int64_t *costs)
{
    sum.component = splicer->component[profile_real_function(splicer->from, location)];
    uint32_t id =
        index_intern(&splicer->index, KEYED(splicer->sums, offsetof(struct sum, next)), &sum);
    if (id == splicer->sums.count) {
        sum.next = splicer->first_sum[sum.component];
        splicer->first_sum[sum.component] = id + 1;
        ARRAY_PUSH(splicer->sums, sum);
    } else {
        splicer->sums.at[id].calls += sum.calls;
    }
    int64_t *row = costs_write(&splicer->costs, id);
    for (uint32_t event = 0; event < splicer->width; event++)
        row[event] = decimal_saturating_add(row[event], costs[event]);
}

/* Code that stays may be inlined in a hidden function. It then takes that function's place. */
static void gather_if_inlined(struct splicer *splicer, uint32_t location, const int64_t *costs)
{
    uint32_t left = shown_location(splicer->shown, location);
    if (left != UNKNOWN &&
        splicer->shown->hidden_functions[profile_real_function(splicer->from, location)])
        gather(splicer, location, (struct sum){.target = profile_real_function(splicer->to, left)},
               costs);
}

/* Gives a location of the original what one of its calls led to. */
static bool charge(struct splicer *splicer, uint32_t site, struct sum sum, const int64_t *costs)
{
    uint32_t left = shown_location(splicer->shown, site);
    if (left == UNKNOWN && site != UNKNOWN) {
        gather(splicer, site, sum, costs);
        return true;
    }
    if (sum.target == NO_ID)
        return build_self(splicer->to, shown_call(splicer->shown, site), costs);
    struct arc arc = {
        .site = left, .callee = sum.target, .reenters = sum.reenters, .count = sum.calls};
    return build_arc(splicer->to, arc, splicer->from->arc_costs.rows ? costs : NULL);
}

static bool add_self_costs(struct splicer *splicer)
{
    for (uint32_t id = 0; id < splicer->from->self.rows; id++) {
        const int64_t *costs = costs_read(&splicer->from->self, id);
        if (!costs_any(costs, splicer->width))
            continue;
        uint32_t left = shown_location(splicer->shown, id);
        gather_if_inlined(splicer, id, costs);
        if (left == UNKNOWN && id != UNKNOWN)
            gather(splicer, id, (struct sum){.target = NO_ID}, costs);
        else if (!build_self(splicer->to, left, costs))
            return false;
    }
    return true;
}

static bool add_arcs(struct splicer *splicer)
{
    for (uint32_t id = 0; id < splicer->from->arcs.count; id++) {
        const struct arc *arc = &splicer->from->arcs.at[id];
        const int64_t *costs = costs_read(&splicer->from->arc_costs, id);
        uint32_t component = splicer->component[arc->callee];
        gather_if_inlined(splicer, arc->site, costs);
        if (!splicer->shown->hidden_functions[arc->callee]) {
            struct sum sum = {.target = mapping_function(&splicer->shown->copy, arc->callee),
                              .reenters = arc->reenters,
                              .calls = arc->count};
            if (!charge(splicer, arc->site, sum, costs))
                return false;
        } else if (shown_location(splicer->shown, arc->site) != UNKNOWN ||
                   component !=
                       splicer->component[profile_real_function(splicer->from, arc->site)]) {
            ARRAY_PUSH(splicer->entries, (struct entry){component, id});
        }
    }
    return true;
}

static void find_components(struct splicer *splicer)
{
    ARRAY(struct edge) edges = {0};
    ARRAY_EACH (arc, splicer->from->arcs)
        if (splicer->shown->hidden_functions[arc->callee] &&
            shown_location(splicer->shown, arc->site) == UNKNOWN)
            ARRAY_PUSH(edges,
                       (struct edge){profile_real_function(splicer->from, arc->site), arc->callee});
    splicer->component = cycles_find(splicer->from->functions.count, edges.at, edges.count);
    free(edges.at);
}

/* What the calls into a component weigh, for each event. */
struct scale {
    const struct entry *entries;
    uint32_t count;
    int64_t all[LIMIT_EVENTS];
};

static int64_t weight_of(const struct splicer *splicer, const struct entry *entry, uint32_t event)
{
    return MAX(costs_read(&splicer->from->arc_costs, entry->arc)[event], 0);
}

/* What a component spent beyond the cost of the calls to it had no caller. A thread starts so, in
 * the very function that its creator called. */
static void weigh(const struct splicer *splicer, uint32_t component, struct scale *scale)
{
    for (uint32_t event = 0; event < splicer->width; event++) {
        int64_t called = 0, spent = 0;
        for (uint32_t i = 0; i < scale->count; i++)
            called = decimal_saturating_add(called, weight_of(splicer, &scale->entries[i], event));
        for (uint32_t at = splicer->first_sum[component]; at; at = splicer->sums.at[at - 1].next)
            spent = decimal_saturating_add(spent, costs_read(&splicer->costs, at - 1)[event]);
        scale->all[event] = MAX(MAX(called, spent), 1);
    }
}

static bool share_out(struct splicer *splicer, uint32_t id, const struct scale *scale)
{
    struct sum sum = splicer->sums.at[id];
    int64_t whole[LIMIT_EVENTS], share[LIMIT_EVENTS], from[LIMIT_EVENTS], calls = sum.calls;
    memcpy(whole, costs_read(&splicer->costs, id), splicer->width * sizeof *whole);
    memset(from, 0, splicer->width * sizeof *from);
    memset(share, 0, splicer->width * sizeof *share);
    for (uint32_t i = 0; i <= scale->count; i++) {
        bool uncalled = i == scale->count;
        for (uint32_t event = 0; event < splicer->width; event++) {
            uint64_t start = (uint64_t)from[event], all = (uint64_t)scale->all[event];
            from[event] =
                uncalled ? scale->all[event]
                         : decimal_saturating_add(from[event],
                                                  weight_of(splicer, &scale->entries[i], event));
            share[event] = decimal_share(whole[event], start, (uint64_t)from[event], all);
            if (event == 0)
                sum.calls = decimal_share(calls, start, (uint64_t)from[event], all);
        }
        if (uncalled && sum.target != NO_ID)
            memset(share, 0, splicer->width * sizeof *share);
        uint32_t site = uncalled ? UNKNOWN : splicer->from->arcs.at[scale->entries[i].arc].site;
        if ((sum.calls || costs_any(share, splicer->width)) && !charge(splicer, site, sum, share))
            return false;
    }
    return true;
}

static int by_component(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->component != b->component ? ORDER(a->component, b->component) : ORDER(a->arc, b->arc);
}

static bool hand_up(struct splicer *splicer)
{
    ARRAY_SORT(splicer->entries, by_component);
    struct scale scale;
    for (uint32_t component = 0, next = 0; component < splicer->from->functions.count;
         component++) {
        scale.entries = splicer->entries.count ? splicer->entries.at + next : NULL;
        for (scale.count = 0;
             next < splicer->entries.count && splicer->entries.at[next].component == component;
             next++)
            scale.count++;
        if (!splicer->first_sum[component])
            continue;
        assert(splicer->sums.at);
        weigh(splicer, component, &scale);
        for (uint32_t at = splicer->first_sum[component]; at; at = splicer->sums.at[at - 1].next) {
            splicer->estimated |= scale.count > 1 && splicer->sums.at[at - 1].next;
            if (!share_out(splicer, at - 1, &scale))
                return false;
        }
    }
    return true;
}

bool splice_arcs(struct shown *shown, bool *estimated)
{
    const struct profile *from = shown->copy.from;
    struct splicer splicer = {
        .shown = shown,
        .from = from,
        .to = shown->copy.to,
        .width = from->events.count,
        .first_sum = memory_zeroed(from->functions.count, sizeof(uint32_t)),
        .costs.width = from->events.count,
    };
    find_components(&splicer);
    bool ok = add_self_costs(&splicer) && add_arcs(&splicer) && hand_up(&splicer);
    *estimated = splicer.estimated;
    splicer.to->inclusive_is_estimated |= splicer.estimated;
    free(splicer.component);
    free(splicer.first_sum);
    free(splicer.sums.at);
    free(splicer.entries.at);
    index_free(&splicer.index);
    costs_free(&splicer.costs);
    return ok;
}
