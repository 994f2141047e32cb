#include "annotate/view/data/grid.h"
#include "annotate/view/history/words.h"
#include "annotate/view/words/growth_fields.h"
#include "annotate/view/words/numbers.h"
#include "parsers/base/utf8.h"

enum {
    MOST_MOVERS = 3,
    LEAST_MOVER_SHARE = 20, /* A twentieth of the largest change. */
    RUN_WIDTH = 34,         /* About what a run's number, date and commit take. */
    EVENT_WIDTH = 26,
    LEAST_LABEL_WIDTH = 24,
    LONGEST_LABEL = 120,
};

static void add_provenance(struct value *to, const struct history_run *run)
{
    value_add_text(to, "label", run->label);
    value_add_text(to, "date", run->outline.provenance.date);
    value_add_text(to, "commit", run->outline.provenance.commit);
}

static void add_record(struct value *rows, const struct history *history, uint32_t run,
                       const struct trend *trend)
{
    const struct trend_point *point = &trend->points[run];
    struct value *row = value_add_object(rows, NULL);
    add_provenance(row, &history->runs.at[run]);
    value_add_text(row, "tool", trend->producer->name);
    value_add_text(row, "event", trend->name);
    if (point->counted)
        value_add_decimal(row, "total", point->cost);
    else
        value_add_null(row, "total");
    value_add_text(row, "unit", trend->unit);
    value_add_int(row, "run", run + 1);
    bool compared = point->counted && point->before != NO_ID;
    value_add_text(row, "verdict", compared ? diff_verdict_name(point->change.verdict) : NULL);
    value_add_bool(row, "jump", point->jump);
    if (trend->has_sizes)
        growth_add_fields(row, point->growth);
}

void history_records(struct value *to, const struct history *history)
{
    static const char *const names[] = {"label", "date", "commit", "tool", "event", "total"};
    struct value *runs = value_add_list(to, "runs");
    struct value *columns = value_add_texts(to, "columns", names, COUNT_OF(names));
    bool has_sizes = false;
    ARRAY_EACH (trend, history->events)
        has_sizes |= trend->has_sizes;
    if (has_sizes)
        growth_add_columns(columns);
    struct value *rows = value_add_list(to, "rows");
    for (uint32_t run = 0; run < history->runs.count; run++) {
        struct value *about = value_add_object(runs, NULL);
        add_provenance(about, &history->runs.at[run]);
        value_add_bool(about, "dirty", history->runs.at[run].outline.provenance.dirty);
        wording_add_damage(about, &history->runs.at[run].outline);
        if (history->events_named) {
            ARRAY_EACH (id, history->chosen)
                add_record(rows, history, run, &history->events.at[*id]);
        } else {
            ARRAY_EACH (trend, history->events)
                if (trend->points[run].listed)
                    add_record(rows, history, run, trend);
        }
    }
}

/* How many of the chosen events get columns, and the room that leaves for a label. */
struct layout {
    uint32_t events;
    size_t label_width;
};

static struct layout lay_out(const struct history_view *view)
{
    const struct history *history = view->history;
    size_t width = view->look.width, longest = 0;
    if (!width)
        return (struct layout){history->chosen.count, 0};
    ARRAY_EACH (run, history->runs)
        longest = MAX(longest, utf8_width(span_of(run->label)));
    size_t taken = RUN_WIDTH + MIN(longest, (size_t)LEAST_LABEL_WIDTH);
    size_t events = MIN(MAX((MAX(width, taken) - taken) / EVENT_WIDTH, 1), history->chosen.count);
    events = history->events_named ? history->chosen.count : events;
    taken = RUN_WIDTH + events * EVENT_WIDTH;
    return (struct layout){(uint32_t)events, MAX(width, taken + LEAST_LABEL_WIDTH) - taken};
}

static void add_cell(struct grid *grid, const char *text, const struct trend_point *judged)
{
    history_add_verdict(grid_cell(grid, text), judged ? judged : &(struct trend_point){0});
}

static void add_run_row(struct grid *grid, const struct history_view *view, struct layout layout,
                        uint32_t number)
{
    const struct history *history = view->history;
    const struct history_run *run = &history->runs.at[number];
    struct value *row = grid_row(grid);
    struct arena *arena = value_arena(row);
    value_add_int(row, "number", number + 1);
    add_cell(grid, number_count(arena, number + 1), NULL);
    add_cell(grid, history_run_label(arena, run, layout.label_width), NULL);
    for (uint32_t i = 0; i < layout.events; i++) {
        const struct trend *trend = &history->events.at[history->chosen.at[i]];
        const struct trend_point *point = &trend->points[number];
        const char *mark = !point->jump ? "" : diff_delta(&point->change) > 0 ? "▲ " : "▼ ";
        add_cell(grid, history_point_cost(arena, trend, number, view->look), NULL);
        add_cell(grid, arena_printf(arena, "%s%s", mark, history_point_change(arena, point)),
                 point);
        if (trend->has_sizes)
            add_cell(grid, growth_words(arena, &point->growth), NULL);
    }
    add_cell(grid, history_run_date(arena, run), NULL);
    add_cell(grid, history_run_commit(arena, run), NULL);
}

static void add_left_out(struct value *to, const struct history *history, struct layout layout)
{
    AUTO(buffer) names = {0};
    const struct producer *last = NULL;
    for (uint32_t id = 0; id < history->events.count && !history->events_named; id++) {
        const struct trend *trend = &history->events.at[id];
        bool shown = false;
        for (uint32_t i = 0; i < layout.events; i++)
            shown |= history->chosen.at[i] == id;
        if (shown)
            continue;
        if (trend->producer != last)
            buffer_printf(&names, "%s%s", names.size ? "; " : "", trend->producer->name);
        buffer_printf(&names, " %s", trend->name);
        last = trend->producer;
    }
    value_add_copy(to, "left_out", buffer_span(&names));
}

static void add_runs(struct value *to, const struct history_view *view)
{
    const struct history *history = view->history;
    struct layout layout = lay_out(view);
    struct grid *grid = grid_new(value_add_object(to, "runs"));
    grid_column(grid, "", "run", ALIGN_RIGHT);
    grid_column(grid, "", "label", ALIGN_LEFT);
    for (uint32_t i = 0; i < layout.events; i++) {
        const struct trend *trend = &history->events.at[history->chosen.at[i]];
        const char *tool = trend->producer->name;
        grid_column(grid, tool, history_trend_name(value_arena(to), trend, view), ALIGN_RIGHT);
        grid_column(grid, tool, "change", ALIGN_RIGHT);
        if (trend->has_sizes)
            grid_column(grid, tool, "growth", ALIGN_LEFT);
    }
    grid_column(grid, "", "date (UTC)", ALIGN_LEFT);
    grid_column(grid, "", "commit", ALIGN_LEFT);
    for (uint32_t run = 0; run < history->runs.count; run++)
        add_run_row(grid, view, layout, run);
    grid_finish(grid);
    add_left_out(to, history, layout);
}

static void add_delta(struct value *to, const struct history_view *view,
                      const struct change *change, int scale)
{
    struct metric metric = {.unit = history_rank(view->history)->unit, .scale = scale};
    struct wording wording = {.arena = value_arena(to), .metric = &metric, .look = view->look};
    value_add_text(to, "old", diff_cost_words(&wording, change->cost[SIDE_OLD]));
    value_add_text(to, "new", diff_cost_words(&wording, change->cost[SIDE_NEW]));
    value_add_text(to, "delta", diff_delta_words(&wording, diff_delta(change)));
    value_add_text(to, "change", history_change_words(wording.arena, change));
    diff_add_verdict(to, diff_shown_verdict(change));
}

static void add_movers(struct value *to, const struct history_view *view, uint32_t run)
{
    const struct run_functions *kept = &view->functions->runs[run];
    struct value *movers = value_add_list(to, "movers");
    for (uint32_t i = 0; i < MIN(kept->count, (uint32_t)MOST_MOVERS); i++) {
        const struct change *change = &kept->at[i].change;
        if (!diff_is_real(change) ||
            decimal_magnitude(diff_delta(change)) <
                decimal_magnitude(diff_delta(&kept->at->change)) / LEAST_MOVER_SHARE)
            break;
        const struct track *track = &view->functions->tracks.at[kept->at[i].track];
        struct value *mover = value_add_object(movers, NULL);
        value_add_text(mover, "name", history_track_name(value_arena(to), track->name, view));
        value_add_text(mover, "file", track->file);
        add_delta(mover, view, change, kept->scale);
    }
    value_add_bool(to, "diffuse", kept->followed && !value_is_true(movers));
}

static void add_step(struct value *to, const struct history_view *view, uint32_t run)
{
    struct arena *arena = value_arena(to);
    const struct history_run *runs = view->history->runs.at;
    const struct trend_point *point = &history_rank(view->history)->points[run];
    value_add_int(to, "number", run + 1);
    value_add_int(to, "old_number", point->before + 1);
    value_add_text(to, "label", history_run_label(arena, &runs[run], LONGEST_LABEL));
    value_add_text(to, "old_label", history_run_label(arena, &runs[point->before], LONGEST_LABEL));
    value_add_text(to, "date", history_run_date(arena, &runs[run]));
    value_add_text(to, "commit", history_run_commit(arena, &runs[run]));
    value_add_bool(to, "jump", point->jump);
    add_delta(to, view, &point->change, point->change_scale);
    add_movers(to, view, run);
    value_add(to, "top_edits", point->jump ? view->edits[run] : NULL);
    value_add_span(to, "diff", view->diffs ? view->diffs[run] : SPAN(""));
}

void history_tables(struct value *to, const struct history_view *view)
{
    struct arena *arena = value_arena(to);
    const struct history *history = view->history;
    const struct trend *rank = history_rank(history);
    value_add_text(to, "tool", rank->producer->name);
    value_add_text(to, "event", history_trend_name(arena, rank, view));
    value_add_text(to, "run_count", number_counted(arena, history->runs.count, "run"));
    value_add_printf(to, "threshold", "%g%%", history->threshold * 100);
    history_add_span(to, view, rank);
    add_runs(to, view);
    struct value *doubts = value_add_list(to, "doubts");
    for (uint32_t run = 0; run < history->runs.count; run++)
        wording_add_doubts(doubts, &history->runs.at[run].outline,
                           arena_printf(arena, "run %u", run + 1));

    struct value *steps = value_add_list(to, "steps"), *jumps = value_add_list(to, "jumps");
    uint32_t jump_count = 0;
    for (uint32_t run = 0; run < history->runs.count; run++) {
        const struct trend_point *point = &rank->points[run];
        if (!point->counted || point->before == NO_ID)
            continue;
        struct value *step = value_add_object(steps, NULL);
        add_step(step, view, run);
        if (point->jump)
            value_add(jumps, NULL, step);
        jump_count += point->jump;
    }
    value_add_text(to, "jump_count", jump_count ? number_counted(arena, jump_count, "jump") : NULL);
}
