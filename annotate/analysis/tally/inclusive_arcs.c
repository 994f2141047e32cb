#include "annotate/analysis/tally/inclusive_arcs.h"

#include "annotate/analysis/tally/calls.h"
#include "annotate/analysis/tally/flow.h"

/* Each function is two nodes: its outermost activations, and those nested in them. The first has
 * the whole inclusive cost, and counts none of it twice. */
static uint32_t function_node(uint32_t function, bool reentered)
{
    return function * 2 + reentered;
}

static uint32_t site_node(const struct part *part, uint32_t location)
{
    return function_node(part_real_function(part, location),
                         part_is_reentered(part->profile, location));
}

static void add_function_costs(struct tally *tally, const struct part *part)
{
    const struct profile *profile = part->profile;
    uint32_t width = profile->events.count;
    AUTO(flow) flow = flow_new(function_node(tally->functions.count, false), width);
    bool marks_recursion = false;
    for (uint32_t id = 0; id < profile->self.rows; id++)
        flow_add_own(&flow, site_node(part, id), costs_read(&profile->self, id));
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        marks_recursion = marks_recursion || arc->reenters;
        flow_add_edge(&flow, site_node(part, arc->site),
                      function_node(part->functions[arc->callee], arc->reenters),
                      costs_read(&profile->arc_costs, id));
    }
    flow_solve(&flow);
    for (uint32_t function = 0; function < tally->functions.count; function++) {
        uint32_t node = function_node(function, false);
        /* Where collection began inside a recursion, only nested activations have cost. */
        if (!costs_any(costs_read(&flow.costs, node), width))
            node = function_node(function, true);
        tally_add_counts(tally_part_row(part, &tally->function_inclusive, function),
                         costs_read(&flow.costs, node), width);
        if (flow.capped[node] || (flow.in_cycle[node] && !marks_recursion))
            part_add_to(tally, part, &tally->functions.at[function].estimated_by);
    }
}

static void add_stated_costs(struct tally *tally, const struct part *part)
{
    const struct costs *stated = &part->profile->stated_inclusive;
    for (uint32_t id = 0; id < stated->rows; id++)
        tally_add_counts(tally_part_row(part, &tally->function_inclusive, part->functions[id]),
                         costs_read(stated, id), stated->width);
}

/* Cost in an inlined header passes through the file of the real function on its way there. */
static void add_file_edge(const struct tally *tally, const struct part *part, struct flow *files,
                          uint32_t location, const int64_t *costs)
{
    flow_add_edge(files, tally->functions.at[part_real_function(part, location)].file,
                  part_file(tally, part, location), costs);
}

static void store_flow(const struct part *part, struct flow *flow, struct costs *table)
{
    flow_solve(flow);
    for (uint32_t node = 0; node < flow->node_count; node++)
        tally_add_counts(tally_part_row(part, table, node), costs_read(&flow->costs, node),
                         flow->costs.width);
    flow_free(flow);
}

static void add_group_costs(struct tally *tally, const struct part *part)
{
    const struct profile *profile = part->profile;
    struct flow files = flow_new(tally->files.count, profile->events.count);
    struct flow objects = flow_new(tally->objects.count, profile->events.count);
    for (uint32_t id = 0; id < profile->self.rows; id++) {
        const int64_t *costs = costs_read(&profile->self, id);
        flow_add_own(&files, part_file(tally, part, id), costs);
        add_file_edge(tally, part, &files, id, costs);
        flow_add_own(&objects, part_object(tally, part, id), costs);
    }
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        const int64_t *costs = costs_read(&profile->arc_costs, id);
        uint32_t callee_file = tally->functions.at[part->functions[arc->callee]].file;
        flow_add_edge(&files, part_file(tally, part, arc->site), callee_file, costs);
        if (callee_file != tally->functions.at[part_real_function(part, arc->site)].file)
            add_file_edge(tally, part, &files, arc->site, costs);
        flow_add_edge(&objects, part_object(tally, part, arc->site),
                      part_function_object(tally, part, arc->callee), costs);
    }
    store_flow(part, &files, &tally->file_inclusive);
    store_flow(part, &objects, &tally->object_inclusive);
}

struct edge *inclusive_arc_edges(const struct part *part)
{
    struct edge *edges = memory_zeroed(part->profile->arcs.count, sizeof *edges);
    for (uint32_t id = 0; id < part->profile->arcs.count; id++) {
        const struct arc *arc = &part->profile->arcs.at[id];
        edges[id] =
            (struct edge){part_real_function(part, arc->site), part->functions[arc->callee]};
    }
    return edges;
}

bool *inclusive_recursive_arcs(const struct tally *tally, const struct part *part)
{
    uint32_t count = part->profile->arcs.count;
    AUTO_FREE struct edge *edges = inclusive_arc_edges(part);
    AUTO_FREE uint32_t *components = cycles_find(tally->functions.count, edges, count);
    /* An interpreter is one great cycle, but most of its functions never run inside their own
     * calls. Where recursion is marked, only one that another function reenters can. */
    AUTO_FREE bool *reentered = memory_zeroed(tally->functions.count, sizeof *reentered);
    bool marks_recursion = false;
    for (uint32_t id = 0; id < count; id++) {
        bool reenters = part->profile->arcs.at[id].reenters;
        marks_recursion |= reenters;
        reentered[edges[id].to] |= reenters && edges[id].from != edges[id].to;
    }
    bool *recursive = memory_zeroed(count, sizeof *recursive);
    for (uint32_t id = 0; id < count; id++) {
        struct edge edge = edges[id];
        recursive[id] = components[edge.from] == components[edge.to] &&
                        (!marks_recursion || edge.from == edge.to || reentered[edge.from]);
    }
    return recursive;
}

/* Two lower bounds on the inclusive cost of a site or a call, which agree where there is no
 * recursion. The first leaves out recursive calls; the second, nested activations. */
struct bounds {
    struct costs without_recursion, outermost;
};

static void add_to_bounds(struct bounds *bounds, uint32_t row, const int64_t *costs, bool recursive,
                          bool reentered)
{
    if (!recursive)
        tally_add_counts(costs_write(&bounds->without_recursion, row), costs,
                         bounds->outermost.width);
    if (!reentered)
        tally_add_counts(costs_write(&bounds->outermost, row), costs, bounds->outermost.width);
}

/* With unmarked recursion the second bound is too high, but it cannot exceed the function's. */
static void add_best_bound(int64_t *sum, const struct bounds *bounds, uint32_t row,
                           const int64_t *cap, bool recursive)
{
    const int64_t *plain = costs_read(&bounds->without_recursion, row);
    const int64_t *outermost = costs_read(&bounds->outermost, row);
    for (uint32_t i = 0; i < bounds->outermost.width; i++)
        sum[i] = decimal_saturating_add(sum[i], recursive ? MAX(plain[i], MIN(outermost[i], cap[i]))
                                                          : plain[i]);
}

static void free_bounds(struct bounds *bounds)
{
    costs_free(&bounds->without_recursion);
    costs_free(&bounds->outermost);
}

/* Bounds are chosen once for all that a function spends on a line, inlined there or not, as a
 * recursive call's cost holds the rest of it again. */
struct line_bounds {
    const struct part *part;
    struct bounds bounds;
    uint32_t *rows;       /* By site: the first one of its function and line. */
    bool *recursive;      /* By row. */
    uint32_t *last_visit; /* By row, as a chain may pass a line twice. */
    uint32_t visit;
};

static void add_along_chain(struct line_bounds *lines, uint32_t id, const int64_t *costs,
                            bool recursive)
{
    const struct profile *profile = lines->part->profile;
    bool reentered = part_is_reentered(profile, id);
    lines->visit++;
    do {
        uint32_t row = lines->rows[lines->part->sites[id]];
        if (lines->last_visit[row] != lines->visit)
            add_to_bounds(&lines->bounds, row, costs, recursive, reentered);
        lines->last_visit[row] = lines->visit;
        lines->recursive[row] |= recursive;
        id = profile->locations.at[id].inlined_at;
    } while (id != UNKNOWN);
}

static void add_line_costs(struct tally *tally, const struct part *part, const bool *recursive_arcs)
{
    const struct profile *profile = part->profile;
    const struct site *sites = tally->sites.at;
    struct line_bounds lines = {
        .part = part,
        .bounds = {{.width = profile->events.count}, {.width = profile->events.count}},
        .rows = memory_zeroed(tally->sites.count, sizeof *lines.rows),
        .recursive = memory_zeroed(tally->sites.count, sizeof *lines.recursive),
        .last_visit = memory_zeroed(tally->sites.count, sizeof *lines.last_visit),
    };
    for (uint32_t id = 1; id < tally->sites.count; id++)
        lines.rows[id] = part_sites_are_alike(&sites[id - 1], &sites[id]) ? lines.rows[id - 1] : id;
    for (uint32_t id = 0; id < profile->self.rows; id++)
        add_along_chain(&lines, id, costs_read(&profile->self, id), false);
    for (uint32_t id = 0; id < profile->arc_costs.rows; id++)
        add_along_chain(&lines, profile->arcs.at[id].site, costs_read(&profile->arc_costs, id),
                        recursive_arcs[id]);
    for (uint32_t id = 0; id < tally->sites.count; id++)
        add_best_bound(tally_part_row(part, &tally->line_inclusive, sites[id].line), &lines.bounds,
                       id, tally_part_row(part, &tally->function_inclusive, sites[id].function),
                       lines.recursive[id]);
    free(lines.rows);
    free(lines.recursive);
    free(lines.last_visit);
    free_bounds(&lines.bounds);
}

/* Two more figures for a call within a recursion. Where it enters a callee that was not running, no
 * such call lies within another, so that is a third lower bound. One that is made only between
 * nested activations has no bound but 0, and takes its whole cost, up to that of either end. */
static void raise_recursive_call(int64_t *costs, uint32_t width, const int64_t *entering,
                                 const int64_t *whole, const int64_t *caller, const int64_t *callee)
{
    for (uint32_t i = 0; i < width; i++) {
        costs[i] = MAX(costs[i], MIN(entering[i], callee[i]));
        if (!costs[i])
            costs[i] = MIN(whole[i], MIN(caller[i], callee[i]));
    }
}

static void add_calls(struct tally *tally, struct call_index *calls, const struct part *part,
                      const bool *recursive_arcs)
{
    const struct profile *profile = part->profile;
    uint32_t width = profile->events.count;
    struct bounds bounds = {{.width = width}, {.width = width}};
    AUTO(costs) entering = {.width = width};
    AUTO(costs) wholes = {.width = width};
    AUTO_FREE struct id_list real_callers = {0}; /* By call. */
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        const int64_t *costs = costs_read(&profile->arc_costs, id);
        uint32_t row =
            calls_row(tally, calls, part, arc->site, part->functions[arc->callee], false);
        costs_write(&tally->call_counts, row)[part->place] += arc->count;
        tally->calls.at[row].recursive |= recursive_arcs[id];
        add_to_bounds(&bounds, row, costs, recursive_arcs[id],
                      part_is_reentered(profile, arc->site));
        while (real_callers.count <= row)
            ARRAY_PUSH(real_callers, UNKNOWN);
        real_callers.at[row] = part_real_function(part, arc->site);
        tally_add_counts(costs_write(&wholes, row), costs, width);
        if (!arc->reenters)
            tally_add_counts(costs_write(&entering, row), costs, width);
    }
    for (uint32_t row = 0; row < real_callers.count; row++) {
        const struct call *call = &tally->calls.at[row];
        const int64_t *callee = tally_part_row(part, &tally->function_inclusive, call->callee);
        int64_t *costs = tally_part_row(part, &tally->call_costs, row);
        add_best_bound(costs, &bounds, row, callee, call->recursive);
        if (call->recursive)
            raise_recursive_call(
                costs, width, costs_read(&entering, row), costs_read(&wholes, row),
                tally_part_row(part, &tally->function_inclusive, real_callers.at[row]), callee);
    }
    free_bounds(&bounds);
}

void inclusive_from_arcs(struct tally *tally, struct call_index *calls, const struct part *part)
{
    if (part->profile->stated_inclusive.rows)
        add_stated_costs(tally, part);
    else if (part->has_inclusive)
        add_function_costs(tally, part);
    if (part->has_inclusive && tally_has(tally, TALLY_GROUPS))
        add_group_costs(tally, part);
    if (!tally_has(tally, TALLY_LINES))
        return;
    if (!part->profile->arcs.count && !part->has_inlining) {
        for (uint32_t line = 0; line < tally->lines.count; line++)
            tally_add_counts(tally_part_row(part, &tally->line_inclusive, line),
                             tally_part_row(part, &tally->line_self, line),
                             part->profile->events.count);
        return;
    }
    AUTO_FREE bool *recursive_arcs = inclusive_recursive_arcs(tally, part);
    add_line_costs(tally, part, recursive_arcs);
    if (tally_has(tally, TALLY_CALLS))
        add_calls(tally, calls, part, recursive_arcs);
}
