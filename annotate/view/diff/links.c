#include "annotate/view/diff/links.h"

enum {
    MOST_CALLERS = 32, /* Followed upwards. Recursion would never end. */
};

struct linker {
    struct arena *arena;
    const struct diff_view *view;
    const struct comparison *comparison;
    struct link_row *rows; /* By function. */
};

/* The costliest call of a function. */
struct best_call {
    double cost;
    enum side side;
    uint32_t site;
};

static const char *anchor_of(const struct linker *linker, struct link_row row)
{
    return diff_anchor(linker->arena, linker->view, row.file, row.line[SIDE_OLD],
                       row.line[SIDE_NEW]);
}

/* Until the page is laid out, any row with source may be. */
static bool is_listed(const struct linker *linker, struct link_row row)
{
    const struct strings *anchors = linker->view->anchors;
    return anchors ? strings_find(anchors, span_of(anchor_of(linker, row))) != NO_ID
                   : linker->comparison->files.at[row.file].map != NULL;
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
            struct link_row row = {line->file, {line->line[SIDE_OLD], line->line[SIDE_NEW]}};
            if (size > largest[cell->function] && is_listed(linker, row)) {
                linker->rows[cell->function] = row;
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
static struct link_row calling_line(const struct linker *linker, const struct best_call *calls,
                                    uint32_t function)
{
    const struct comparison *comparison = linker->comparison;
    for (int step = 0; step < MOST_CALLERS && function != NO_ID && calls[function].cost > 0;
         step++) {
        struct best_call call = calls[function];
        const struct location *locations = comparison_profile(comparison, call.side)->locations.at;
        for (uint32_t at = call.site; at != UNKNOWN; at = locations[at].inlined_at) {
            struct link_row row = {.file = comparison->ids[call.side].file[locations[at].file]};
            const struct compared_file *file = &comparison->files.at[row.file];
            struct span text;
            if (file->map && comparison_text(file, call.side, locations[at].line, &text)) {
                comparison_numbers(file, comparison_pair(file, call.side, locations[at].line),
                                   row.line);
                return is_listed(linker, row) ? row : (struct link_row){0};
            }
        }
        function = function_at(comparison, call.side, call.site);
    }
    return (struct link_row){0};
}

static struct linker link_functions(struct arena *arena, const struct diff_view *view)
{
    const struct comparison *comparison = view->diff->comparison;
    uint32_t count = comparison->functions.count;
    struct linker linker = {arena, view, comparison,
                            arena_alloc(arena, count, sizeof(struct link_row))};
    link_to_own_lines(&linker);
    AUTO_FREE struct best_call *calls = memory_zeroed(count, sizeof *calls);
    find_calls(comparison, SIDE_OLD, calls);
    find_calls(comparison, SIDE_NEW, calls);
    for (uint32_t id = 1; id < count; id++)
        if (linker.rows[id].file == UNKNOWN &&
            !comparison->files.at[comparison->functions.at[id].file].map)
            linker.rows[id] = calling_line(&linker, calls, id);
    return linker;
}

static void want(struct link_rows *wanted, const struct linker *linker, struct link_row row)
{
    ARRAY_EACH (other, *wanted)
        if (memcmp(other, &row, sizeof row) == 0)
            return;
    if ((row.line[SIDE_OLD] || row.line[SIDE_NEW]) && is_listed(linker, row))
        ARRAY_PUSH(*wanted, row);
}

struct link_rows links_wanted(const struct diff_view *view, uint32_t most)
{
    struct arena arena = {0};
    struct linker linker = link_functions(&arena, view);
    struct link_rows wanted = {0};
    AUTO_FREE struct movers functions = diff_shown_movers(view, MOVER_FUNCTION);
    AUTO_FREE struct movers lines = diff_shown_movers(view, MOVER_LINE);
    ARRAY_EACH (mover, functions)
        if (wanted.count < most && view->by == DIFF_BY_ALL)
            want(&wanted, &linker, linker.rows[mover->function]);
    ARRAY_EACH (mover, lines)
        if (wanted.count < most)
            want(&wanted, &linker,
                 (struct link_row){mover->file, {mover->line[SIDE_OLD], mover->line[SIDE_NEW]}});
    arena_free(&arena);
    return wanted;
}

const char **links_of_functions(struct arena *arena, const struct diff_view *view)
{
    struct linker linker = link_functions(arena, view);
    const char **anchors = arena_alloc(arena, linker.comparison->functions.count, sizeof *anchors);
    for (uint32_t id = 0; id < linker.comparison->functions.count; id++)
        if (linker.rows[id].file != UNKNOWN)
            anchors[id] = anchor_of(&linker, linker.rows[id]);
    return anchors;
}
