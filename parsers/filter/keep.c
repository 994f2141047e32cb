#include "parsers/filter/keep.h"

#include "parsers/filter/copy.h"
#include "parsers/filter/under.h"
#include "parsers/model/builder.h"

#include <math.h>

struct keeper {
    struct mapping copy;
    struct keep keep;
    struct under focus, ignore;
    bool estimated;
};

static bool frames_of(void *context, const uint32_t *stack, uint32_t depth, struct id_list *frames)
{
    struct keeper *keeper = context;
    bool focused = !keeper->keep.focus;
    for (uint32_t i = 0; i < depth; i++) {
        if (keeper->keep.ignore && keeper->ignore.locations[stack[i]])
            return false;
        focused = focused || keeper->focus.locations[stack[i]];
    }
    for (uint32_t i = 0; focused && i < depth; i++)
        ARRAY_PUSH(*frames, mapping_location(&keeper->copy, stack[i]));
    return focused;
}

static int64_t part_of(struct keeper *keeper, int64_t cost, double share)
{
    if (share <= 0 || share >= 1)
        return share <= 0 ? 0 : cost;
    keeper->estimated |= cost != 0;
    return llroundl((long double)cost * share);
}

/* What stays of a cost that arose at a location: in a call to `callee`, unless that is NO_ID. */
static int64_t kept_cost(struct keeper *keeper, uint32_t location, uint32_t event, int64_t cost,
                         uint32_t callee)
{
    if (keeper->keep.focus)
        cost = part_of(keeper, cost, under_share(&keeper->focus, location, callee, event));
    if (keeper->keep.ignore)
        cost -= part_of(keeper, cost, under_share(&keeper->ignore, location, callee, event));
    return cost;
}

/* False if nothing stays. */
static bool kept_row(struct keeper *keeper, uint32_t location, uint32_t callee,
                     const int64_t *costs, int64_t *kept)
{
    uint32_t width = keeper->copy.from->events.count;
    for (uint32_t event = 0; event < width; event++)
        kept[event] = kept_cost(keeper, location, event, costs[event], callee);
    return costs_any(kept, width);
}

/* A call stays whole if only some of what it leads to goes. */
static int64_t kept_calls(struct keeper *keeper, const struct arc *arc)
{
    const struct keep *keep = &keeper->keep;
    bool leads_to_focus = keep->focus && under_share(&keeper->focus, arc->site, NO_ID, 0) <= 0;
    bool estimated = keeper->estimated;
    int64_t count =
        leads_to_focus ? arc->count : kept_cost(keeper, arc->site, 0, arc->count, NO_ID);
    keeper->estimated = estimated;
    return count;
}

static bool keep_arcs(struct keeper *keeper)
{
    const struct profile *from = keeper->copy.from;
    int64_t kept[LIMIT_EVENTS];
    for (uint32_t id = 0; id < from->self.rows; id++)
        if (kept_row(keeper, id, NO_ID, costs_read(&from->self, id), kept) &&
            !build_self(keeper->copy.to, mapping_location(&keeper->copy, id), kept))
            return false;
    for (uint32_t id = 0; id < from->arcs.count; id++) {
        struct arc arc = from->arcs.at[id];
        if (!kept_row(keeper, arc.site, arc.callee, costs_read(&from->arc_costs, id), kept))
            continue;
        arc.count = kept_calls(keeper, &arc);
        arc.site = mapping_location(&keeper->copy, arc.site);
        arc.callee = mapping_function(&keeper->copy, arc.callee);
        if (!build_arc(keeper->copy.to, arc, kept))
            return false;
    }
    return true;
}

struct profile *filter_keep(const struct profile *profile, struct keep keep, bool *estimated)
{
    struct keeper keeper = {
        .copy = copy_begin(profile),
        .keep = keep,
        .focus = under_functions(profile, keep.focus),
        .ignore = under_functions(profile, keep.ignore),
    };
    bool ok = copy_has_stacks(profile)
                  ? copy_stacks(&keeper.copy, keep.label_sets, frames_of, &keeper)
                  : keep_arcs(&keeper);
    *estimated = keeper.estimated;
    keeper.copy.to->inclusive_is_estimated |= keeper.estimated;
    under_free(&keeper.focus);
    under_free(&keeper.ignore);
    return copy_end(&keeper.copy, ok);
}
