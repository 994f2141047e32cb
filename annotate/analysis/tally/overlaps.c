/* A function's height is the length of the longest chain of calls below it, where a cycle is one
 * step. A call can reach only functions that are no higher than its callee. */
#include "annotate/analysis/tally/overlaps.h"

#include "annotate/analysis/tally/inclusive_arcs.h"

/* Of one line or inlined function. Heights count from 1, so 0 means none. */
struct reach {
    uint32_t lowest_host, highest_callee;
    bool inlined;
};

struct overlaps {
    const struct tally *tally;
    const struct part *part;
    uint32_t *heights; /* By function. */
    struct reach *functions, *lines;
};

static int by_caller(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return ORDER(a->from, b->from);
}

/* The caller frees the array. */
static uint32_t *find_heights(const struct tally *tally, const struct part *part)
{
    uint32_t count = part->profile->arcs.count;
    AUTO_FREE struct edge *edges = inclusive_arc_edges(part);
    uint32_t *components = cycles_find(tally->functions.count, edges, count);
    for (uint32_t i = 0; i < count; i++)
        edges[i] = (struct edge){components[edges[i].from], components[edges[i].to]};
    qsort(edges, count, sizeof *edges, by_caller);
    AUTO_FREE uint32_t *below = memory_zeroed(tally->functions.count, sizeof *below);
    for (uint32_t i = 0; i < count; i++)
        if (edges[i].from != edges[i].to)
            below[edges[i].from] = MAX(below[edges[i].from], below[edges[i].to] + 1);
    uint32_t *heights = components;
    for (uint32_t function = 0; function < tally->functions.count; function++)
        heights[function] = below[components[function]] + 1;
    return heights;
}

static void widen(struct reach *reach, uint32_t host, uint32_t callee)
{
    reach->lowest_host = reach->lowest_host ? MIN(reach->lowest_host, host) : host;
    reach->highest_callee = MAX(reach->highest_callee, callee);
}

static void note_chain(struct overlaps *overlaps, uint32_t id, uint32_t callee_height)
{
    const struct part *part = overlaps->part;
    uint32_t host = overlaps->heights[part_real_function(part, id)];
    do {
        const struct location *location = &part->profile->locations.at[id];
        struct reach *function = &overlaps->functions[part->functions[location->function]];
        widen(function, host, callee_height);
        function->inlined = function->inlined || location->inlined_at != UNKNOWN;
        if (tally_has(overlaps->tally, TALLY_LINES))
            widen(&overlaps->lines[part_line(overlaps->tally, part, id)], host, callee_height);
        id = location->inlined_at;
    } while (id != UNKNOWN);
}

static bool may_overlap(const struct reach *reach)
{
    return reach->highest_callee && reach->highest_callee >= reach->lowest_host;
}

void overlaps_mark(struct tally *tally, const struct part *part)
{
    const struct profile *profile = part->profile;
    if (!profile->arc_costs.rows || !(part->has_inlining || tally_has(tally, TALLY_LINES)))
        return;
    struct overlaps overlaps = {
        .tally = tally,
        .part = part,
        .heights = find_heights(tally, part),
        .functions = memory_zeroed(tally->functions.count, sizeof(struct reach)),
        .lines = memory_zeroed(tally->lines.count, sizeof(struct reach)),
    };
    for (uint32_t id = 0; id < profile->self.rows; id++)
        if (costs_any(costs_read(&profile->self, id), profile->self.width))
            note_chain(&overlaps, id, 0);
    ARRAY_EACH (arc, profile->arcs)
        note_chain(&overlaps, arc->site, overlaps.heights[part->functions[arc->callee]]);
    /* The flow of calls has judged those functions that are only ever real. */
    for (uint32_t id = 1; id < tally->functions.count; id++)
        if (overlaps.functions[id].inlined && may_overlap(&overlaps.functions[id]))
            part_add_to(tally, part, &tally->functions.at[id].estimated_by);
    for (uint32_t id = 1; id < tally->lines.count; id++)
        if (may_overlap(&overlaps.lines[id]))
            part_add_to(tally, part, &tally->lines.at[id].estimated_by);
    free(overlaps.heights);
    free(overlaps.functions);
    free(overlaps.lines);
}
