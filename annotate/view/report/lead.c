#include "annotate/view/report/lead.h"

#include "annotate/analysis/growth/rows.h"
#include "annotate/analysis/query/own_lines.h"
#include "annotate/analysis/query/waiting.h"
#include "annotate/view/data/grid.h"
#include "annotate/view/report/vendored.h"
#include "annotate/view/words/numbers.h"
#include "annotate/view/words/phrases.h"
#include "annotate/view/words/quotes.h"
#include "parsers/base/utf8.h"

static const double LEAST_SHARE = 0.005; /* Of a line. */
static const double LEAST_CAUSED = 0.05;
static const double MUCH_UNPLACED = 0.25;
static const double NOTABLE_WAITING = 0.2;
static const double LEAST_CALL_SECONDS = 0.25; /* Valgrind itself spends some in them. */
enum {
    FIGURES_WIDTH = 24,
    GROWTH_WIDTH = 10,
    LEAST_SOURCE_WIDTH = 10,
    LEAST_CALLEE_WIDTH = 16,
};

static double unplaced_share(const struct tally *tally, const struct measure *measure)
{
    return measure_share(measure, tally, costs_read(&tally->line_own, UNKNOWN));
}

/* Time without whole stacks loses the library code, which the first event may still place. */
static struct selection for_lead(const struct selection *selection)
{
    struct selection other = *selection;
    selection_need_callers(&other);
    bool places_more = other.rank != selection->rank &&
                       unplaced_share(other.tally, selection->rank) >=
                           unplaced_share(other.tally, other.rank) + MUCH_UNPLACED;
    return places_more ? other : *selection;
}

bool lead_tells_more(const struct selection *selection)
{
    return selection->rank &&
           own_lines_caused(selection->tally, for_lead(selection).rank) >= LEAST_CAUSED;
}

static bool has_addresses(const struct profile *profile)
{
    ARRAY_EACH (location, profile->locations)
        if (location->address_kind != ADDRESS_NONE || location->inlined_at != UNKNOWN)
            return true;
    return false;
}

static const char *joined(struct arena *arena, const char *first, const char *second)
{
    return arena_printf(arena, "%s%s%s", first, *first && *second ? " " : "", second);
}

static const char *on_unplaced(struct arena *arena, const struct selection *selection)
{
    const struct tally *tally = selection->tally;
    const struct part *part = tally_part_of(tally, selection->rank->column);
    double share = unplaced_share(tally, selection->rank);
    if (share < MUCH_UNPLACED)
        return "";
    const char *advice = !part->has_inclusive           ? part->profile->producer->stack_advice
                         : has_addresses(part->profile) ? NULL
                         : selection->rank->type->role == ROLE_HEAP
                             ? "an xtree loses the callers of inlined code, and 'linelight record "
                               "--with dhat' keeps them"
                             : part->profile->producer->inline_advice;
    return arena_printf(arena, "%s leads to no line of yours%s%s.", number_percent(arena, share),
                        advice ? "; " : "", advice ? advice : "");
}

const char *lead_rest(struct arena *arena, const struct selection *selection)
{
    return joined(arena, on_unplaced(arena, selection),
                  vendored_advice(arena, selection->tally, selection->rank));
}

/* Shares of CPU time, or of waiting, are shares of only a part of the run. */
static const char *on_waiting(struct arena *arena, const struct selection *selection)
{
    struct waiting waiting = waiting_of(&selection->measures);
    if (waiting.length <= 0 &&
        waiting.calls.seconds > MAX(waiting.calls.work, LEAST_CALL_SECONDS) &&
        selection->rank->column != waiting.calls.wait.column && !waiting.delay)
        return arena_printf(
            arena, "These shares leave out %.1f s in system calls; --event sysTime shows them.",
            waiting.calls.seconds);
    if (waiting.share < NOTABLE_WAITING)
        return "";
    const struct part *part = tally_part_of(selection->tally, selection->rank->column);
    const char *rest = waiting.placed > 0 ? ", and is not in these shares; --event delay shows it"
                                          : ", and is not in these shares";
    if (profile_has(part->profile, TRAIT_TIMES_CALLS))
        rest = waiting.shrinkage < 1 ? "; tracing drew these times out" : "";
    return arena_printf(arena, "Waiting takes %.0f%% of the run%s.", waiting.share * 100, rest);
}

/* 0 where there is no width to keep to. */
static size_t room_beside(size_t width, size_t taken, size_t least)
{
    return width ? MAX(width, taken + least) - taken : 0;
}

/* Where two names do not fit, the first stays whole. */
static const char *callees_within(struct arena *arena, const char *callees, size_t room)
{
    struct span text = span_of(callees);
    size_t second = span_find(text, " and ");
    if (room && utf8_width(text) > room && second != SPAN_NOT_FOUND)
        text = span_of(arena_printf(arena, "%.*s, ...", (int)second, callees));
    return wording_clipped(arena, text, room);
}

static void add_rows(struct value *to, const struct lead *lead, struct ranking lines)
{
    const struct tally *tally = lead->selection->tally;
    const struct measure *measure = lead->selection->rank;
    struct arena *arena = value_arena(to);
    const char **places = arena_alloc(arena, lines.count, sizeof *places);
    const char **callees = arena_alloc(arena, lines.count, sizeof *callees);
    size_t width = lead->look.width, place_width = 0, callee_width = 0;
    for (uint32_t i = 0; i < lines.count; i++) {
        places[i] = wording_place(arena, tally, lines.at[i].file, lines.at[i].line);
        place_width = MAX(place_width, utf8_width(span_of(places[i])));
    }
    bool has_growth = growth_measure(lead->selection) != NULL;
    size_t taken = place_width + FIGURES_WIDTH + (has_growth ? GROWTH_WIDTH : 0U);
    size_t room = room_beside(width, taken, LEAST_CALLEE_WIDTH + LEAST_SOURCE_WIDTH);
    room -= MIN(room, MAX(room / 3, (size_t)LEAST_SOURCE_WIDTH));
    for (uint32_t i = 0; i < lines.count; i++) {
        const char *callee = own_lines_spent_in(arena, tally, measure, lines.at[i].id);
        callees[i] =
            *callee ? callees_within(arena, arena_printf(arena, "in %s", callee), room) : "";
        callee_width = MAX(callee_width, utf8_width(span_of(callees[i])));
    }
    room = room_beside(width, taken + callee_width, LEAST_SOURCE_WIDTH);
    struct grid *grid = grid_new(to);
    grid_column(grid, "", "line", ALIGN_LEFT);
    grid_column(grid, "", "share", ALIGN_RIGHT);
    grid_column(grid, "", "cost", ALIGN_RIGHT);
    if (has_growth)
        grid_column(grid, "", "growth", ALIGN_LEFT);
    if (callee_width)
        grid_column(grid, "", "spent", ALIGN_LEFT);
    grid_column(grid, "", "source", ALIGN_LEFT);
    bool estimated = tally_part_of(tally, measure->column)->own_is_estimated, any_estimate = false;
    AUTO(quotes) quotes = {.tally = tally};
    for (uint32_t i = 0; i < lines.count; i++) {
        const struct ranked *row = &lines.at[i];
        double share = measure_share(measure, tally, row->self);
        bool is_estimate = estimated && *callees[i];
        any_estimate |= is_estimate;
        wording_add_heat(grid_row(grid), share);
        value_add_text(grid_cell(grid, places[i]), "link",
                       phrase_source_url(arena, lead->source_url, tally, row->file, row->line));
        grid_cell(grid, arena_printf(arena, "%s%s", is_estimate ? "~" : "",
                                     number_percent(arena, share)));
        grid_cell(grid, number_of_measure(arena, measure, row->self, lead->look.exact));
        if (has_growth)
            grid_cell(grid, growth_row_words(arena, lead->selection, BY_LINE, row->id));
        if (callee_width)
            grid_cell(grid, callees[i]);
        grid_cell(grid, wording_clipped(arena, quotes_line(&quotes, row->file, row->line), room));
    }
    grid_finish(grid);
    value_add_bool(to, "has_library", callee_width > 0);
    value_add_bool(to, "has_estimates", any_estimate);
}

void lead_add(struct value *to, const struct lead *lead)
{
    struct selection selection = for_lead(lead->selection);
    const struct tally *tally = selection.tally;
    const struct measure *measure = selection.rank;
    AUTO_FREE struct ranking lines =
        measure ? own_lines_ranking(tally, measure) : (struct ranking){0};
    uint32_t count = 0;
    while (count < MIN(lead->limit, lines.count) && lines.at[count].id != UNKNOWN &&
           measure_share(measure, tally, lines.at[count].self) >= LEAST_SHARE)
        count++;
    if (!count) {
        value_add_null(to, "lead");
        return;
    }
    struct arena *arena = value_arena(to);
    struct value *data = value_add_object(to, "lead");
    add_rows(data, &(struct lead){&selection, lead->look, lead->limit, lead->source_url},
             (struct ranking){.at = lines.at, .count = count});
    value_add_printf(data, "by", "%s's %s", measure->tool, measure->name);
    const char *rest = joined(arena, on_waiting(arena, &selection), lead_rest(arena, &selection));
    if (measure != lead->selection->rank)
        rest =
            joined(arena, "Time would rank them if it had been sampled with whole stacks.", rest);
    value_add_text(data, "rest", rest);
    /* For the cells and columns that have none of their own. */
    value_add_null(data, "link");
    value_add_bool(data, "ranks", false);
}
