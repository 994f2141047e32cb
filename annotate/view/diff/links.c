#include "annotate/view/diff/links.h"

enum {
    MOST_CALLERS = 32, /* Followed upwards. Recursion would never end. */
};

struct linker {
    struct arena *arena;
    const struct diff_view *view;
    const struct comparison *comparison;
    const char **anchors;
};

/* The costliest call of a function. */
struct best_call {
    double cost;
    enum side side;
    uint32_t site;
};

static const char *listed(const struct linker *linker, uint32_t file, const uint32_t lines[SIDES])
{
    const char *anchor =
        diff_anchor(linker->arena, linker->view, file, lines[SIDE_OLD], lines[SIDE_NEW]);
    return strings_find(linker->view->anchors, span_of(anchor)) != NO_ID ? anchor : NULL;
}

static void link_to_own_lines(struct linker *linker)
{
    const struct comparison *comparison = linker->comparison;
    const struct change *changes = linker->view->diff->chosen.at[0].changes.lines;
    AUTO_FREE double *largest = memory_zeroed(comparison->functions.count, sizeof *largest);
    ARRAY_EACH (cell, comparison->cells)
        for (enum side side = 0; side < SIDES; side++) {
            const struct compared_line *line = &comparison->lines.at[cell->row[side]];
            if (!cell->has_cost[side] || line->lineless_in != NO_ID)
                continue;
            /* A line that is mostly another function's says less about this one. */
            double size =
                line->function == cell->function ? diff_size(&changes[cell->row[side]]) + 2 : 1;
            const char *anchor =
                size > largest[cell->function] ? listed(linker, line->file, line->line) : NULL;
            if (anchor) {
                linker->anchors[cell->function] = anchor;
                largest[cell->function] = size;
            }
        }
}

static uint32_t function_at(const struct comparison *comparison, enum side side, uint32_t location)
{
    const struct profile *profile = comparison_profile(comparison, side);
    return comparison->ids[side].function[profile_outermost(profile, location)->function];
}

static void offer(struct best_call *calls, uint32_t function, struct best_call call)
{
    if (function != NO_ID && call.cost > calls[function].cost)
        calls[function] = call;
}

static void find_calls(const struct comparison *comparison, enum side side, struct best_call *calls)
{
    const struct profile *profile = comparison_profile(comparison, side);
    uint32_t event = comparison->metric->side[side].event;
    for (uint32_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.at[id];
        int64_t cost =
            id < profile->arc_costs.rows ? costs_read(&profile->arc_costs, id)[event] : 0;
        if (!arc->reenters)
            offer(calls, comparison->ids[side].function[arc->callee],
                  (struct best_call){(double)cost, side, arc->site});
    }
    for (uint32_t id = 0; id < profile->stacks.count; id++) {
        const uint32_t *frames = profile->frames.at + profile->stacks.at[id].first;
        double cost = (double)costs_read(&profile->stack_costs, id)[event];
        for (uint32_t i = 1; i < MIN(profile->stacks.at[id].depth, (uint32_t)MOST_CALLERS); i++)
            offer(calls, function_at(comparison, side, frames[i - 1]),
                  (struct best_call){cost, side, frames[i]});
    }
}

/* Up the costliest calls, as far as the first line with source. */
static const char *calling_line(const struct linker *linker, const struct best_call *calls,
                                uint32_t function)
{
    const struct comparison *comparison = linker->comparison;
    for (int step = 0; step < MOST_CALLERS && function != NO_ID && calls[function].cost; step++) {
        struct best_call call = calls[function];
        const struct location *locations = comparison_profile(comparison, call.side)->locations.at;
        for (uint32_t at = call.site; at != UNKNOWN; at = locations[at].inlined_at) {
            uint32_t id = comparison->ids[call.side].file[locations[at].file], lines[SIDES];
            const struct compared_file *file = &comparison->files.at[id];
            struct span text;
            if (file->map && comparison_text(file, call.side, locations[at].line, &text)) {
                comparison_numbers(file, comparison_pair(file, call.side, locations[at].line),
                                   lines);
                return listed(linker, id, lines);
            }
        }
        function = function_at(comparison, call.side, call.site);
    }
    return NULL;
}

const char **links_of_functions(struct arena *arena, const struct diff_view *view)
{
    const struct comparison *comparison = view->diff->comparison;
    uint32_t count = comparison->functions.count;
    struct linker linker = {arena, view, comparison, arena_alloc(arena, count, sizeof(char *))};
    link_to_own_lines(&linker);
    AUTO_FREE struct best_call *calls = memory_zeroed(count, sizeof *calls);
    find_calls(comparison, SIDE_OLD, calls);
    find_calls(comparison, SIDE_NEW, calls);
    for (uint32_t id = 1; id < count; id++)
        if (!linker.anchors[id] && !comparison->files.at[comparison->functions.at[id].file].map)
            linker.anchors[id] = calling_line(&linker, calls, id);
    return linker.anchors;
}
