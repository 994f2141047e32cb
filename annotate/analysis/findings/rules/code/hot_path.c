/* Much of the cost lies under one call of the user's, though no one function there dominates. */
#include "annotate/analysis/findings/rule.h"
#include "annotate/analysis/graph/neighbours.h"
#include "annotate/analysis/query/ranking.h"

static const double LEAST_SHARE = 0.2;
/* A caller belongs to the path while the path is this much of its cost. */
static const double PART_OF_CALLER = 0.5;
/* A path is left out where other findings in it have this much of its cost, */
static const double EXPLAINED_PART = 0.5;
/* or where it is this much of the program and there is any other finding. */
static const double NEARLY_ALL = 0.9;

struct walk {
    struct inquiry *inquiry;
    const struct measure *measure;
    struct call_graph graph;
    uint32_t *path_of; /* By function: the deepest of the path that it lies on, or UNKNOWN. */
};

static double share_of(const struct walk *walk, const int64_t *costs)
{
    return measure_share(walk->measure, walk->inquiry->tally, costs);
}

static double inclusive(const struct walk *walk, uint32_t function)
{
    return share_of(walk, costs_read(&walk->inquiry->tally->function_inclusive, function));
}

/* A call to something costlier leads back up, as an interpreter's callback does. */
static bool is_deepest(const struct walk *walk, uint32_t function)
{
    const struct inquiry *inquiry = walk->inquiry;
    AUTO(arena) arena = {0};
    struct neighbours callees = graph_callees(&arena, &walk->graph, walk->measure, function);
    ARRAY_EACH (callee, callees)
        if (callee->function != function && inquiry->causes.of[callee->function] == CAUSE_OWN &&
            MIN(share_of(walk, callee->costs), inclusive(walk, callee->function)) >= LEAST_SHARE &&
            inclusive(walk, callee->function) <= inclusive(walk, function))
            return false;
    return true;
}

/* The function of the user's that makes the costliest calls to this one; or none. */
static struct neighbour main_caller(const struct walk *walk, uint32_t function)
{
    const struct inquiry *inquiry = walk->inquiry;
    struct neighbours callers =
        graph_callers(inquiry->arena, &walk->graph, walk->measure, function);
    ARRAY_EACH (caller, callers)
        if (caller->function != function && inquiry->causes.of[caller->function] == CAUSE_OWN)
            return *caller;
    return (struct neighbour){0};
}

/* Whether the spot is a whole function, in which the other is inlined. */
static bool hosts(const struct tally *tally, struct spot spot, uint32_t inlined)
{
    const struct tally_function *real = &tally->functions.at[spot.function];
    for (uint32_t i = 0; !spot.line && i < real->site_count; i++)
        if (tally->sites.at[real->first_site + i].inner == inlined)
            return true;
    return false;
}

static bool is_explained(const struct walk *walk, uint32_t function)
{
    const struct inquiry *inquiry = walk->inquiry;
    double share = inclusive(walk, function), explained = 0;
    if (share >= NEARLY_ALL && inquiry->found.count)
        return true;
    ARRAY_EACH (finding, inquiry->found)
        if (inquiry_lies_in(inquiry, finding->place, function) ||
            hosts(inquiry->tally, finding->place, function))
            explained += finding->share;
    return explained >= EXPLAINED_PART * share;
}

/* The outermost caller of which the path is much, or UNKNOWN if it joins an earlier path. */
static uint32_t climb(struct walk *walk, uint32_t deepest)
{
    for (uint32_t top = deepest; !walk->path_of[top];) {
        walk->path_of[top] = deepest;
        uint32_t caller = main_caller(walk, top).function;
        if (!caller || walk->path_of[caller] == deepest || !main_caller(walk, caller).function ||
            inclusive(walk, deepest) < PART_OF_CALLER * inclusive(walk, caller) ||
            inclusive(walk, caller) >= NEARLY_ALL)
            return top;
        top = caller;
    }
    return UNKNOWN;
}

static void report(struct walk *walk, uint32_t deepest)
{
    struct inquiry *inquiry = walk->inquiry;
    const struct tally *tally = inquiry->tally;
    struct neighbour call = main_caller(walk, deepest);
    uint32_t top = climb(walk, deepest);
    if (!call.function || top == UNKNOWN || is_explained(walk, top) ||
        share_of(walk, costs_read(&tally->function_self, top)) >= NEARLY_ALL * inclusive(walk, top))
        return;
    struct spot place = inquiry_own_spot(inquiry, call.function, call.line);
    bool estimated = ranking_has_part(tally->functions.at[top].estimated_by, tally, walk->measure);
    SAY(inquiry, "%s and what it calls take %s%s",
        sentence_spot(inquiry, (struct spot){top, UNKNOWN}, true), estimated ? "about " : "",
        sentence_share(inquiry, walk->measure, inclusive(walk, top)));
    if (top == deepest)
        SAY(inquiry, "; its costliest call is from %s", sentence_spot(inquiry, place, true));
    else
        SAY(inquiry, "; %s is under %s, called from %s",
            inclusive(walk, deepest) >= NEARLY_ALL * inclusive(walk, top)
                ? "most of that"
                : sentence_percent(inquiry, inclusive(walk, deepest)),
            sentence_function(inquiry, deepest), sentence_spot(inquiry, place, true));
    inquiry_add(inquiry, inclusive(walk, top), place);
}

/* The cost, unless its stacks are absent or broken and another tool knows better. */
static const struct measure *choose_measure(const struct inquiry *inquiry)
{
    for (uint32_t i = 0; inquiry->cost && i <= inquiry->measures->all.count; i++) {
        const struct measure *measure = i ? &inquiry->measures->all.at[i - 1] : inquiry->cost;
        const struct part *part = tally_part_of(inquiry->tally, measure->column);
        if (measure_adds_up(measure) && inquiry_has_shares(inquiry, measure) &&
            part->has_inclusive && !doubts_find(&part->profile->doubts, DOUBT_BROKEN_STACKS))
            return measure;
    }
    return NULL;
}

static void seek(struct inquiry *inquiry)
{
    const struct tally *tally = inquiry->tally;
    const struct measure *measure = choose_measure(inquiry);
    if (!measure)
        return;
    AUTO_FREE uint32_t *path_of = memory_zeroed(tally->functions.count, sizeof *path_of);
    struct walk walk = {inquiry, measure, graph_of(tally), path_of};
    AUTO_FREE struct ranking functions = ranking_of(tally, measure, BY_FUNCTION, ORDER_INCLUSIVE);
    for (uint32_t i = functions.count; i-- > 0;) {
        uint32_t id = functions.at[i].id;
        if (inquiry->causes.of[id] == CAUSE_OWN && inclusive(&walk, id) >= LEAST_SHARE &&
            inquiry_is_solid(inquiry, measure, inclusive(&walk, id)) && is_deepest(&walk, id) &&
            !is_explained(&walk, id))
            report(&walk, id);
    }
    graph_free(&walk.graph);
}

const struct rule rule_hot_path = {
    .kind = "hot-path",
    .hint =
        "Make this call less often, or on less data; 'linelight calls' shows what lies under it.",
    .seek = seek,
};
