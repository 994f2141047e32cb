#include "annotate/view/history/words.h"

#include "annotate/view/words/numbers.h"
#include "parsers/model/vocabulary.h"

enum {
    DAY_SIZE = sizeof "2026-03-01" - 1,
    NAME_WIDTH = 60,
};

const char *history_run_date(struct arena *arena, const struct history_run *run)
{
    struct span date = span_of(run->outline.provenance.date);
    if (date.size <= DAY_SIZE)
        return date.at;
    return arena_printf(arena, "%.*s %.5s", DAY_SIZE, date.at, date.at + DAY_SIZE + 1);
}

const char *history_run_commit(struct arena *arena, const struct history_run *run)
{
    const struct provenance *noted = &run->outline.provenance;
    return noted->commit ? arena_printf(arena, "%.7s%s", noted->commit, noted->dirty ? "+" : "")
                         : "";
}

const char *history_run_label(struct arena *arena, const struct history_run *run, size_t width)
{
    const char *label = wording_clipped(arena, span_of(run->label), width);
    ARRAY_EACH (profile, run->outline.profiles)
        if ((*profile)->doubts.count)
            return arena_printf(arena, "%s (%s)", label, doubt_words[(*profile)->doubts.at->kind]);
    return label;
}

const char *history_track_name(struct arena *arena, const char *name,
                               const struct history_view *view)
{
    return wording_name(arena, name, view->history->raw_names ? 0 : NAME_WIDTH);
}

const char *history_trend_name(struct arena *arena, const struct trend *trend,
                               const struct history_view *view)
{
    if (trend->file)
        return history_track_name(arena, trend->name, view);
    struct metric metric = {.name = trend->name, .unit = trend->unit};
    return diff_with_unit(&(struct wording){.arena = arena, .metric = &metric, .look = view->look},
                          trend->name);
}

const char *history_point_cost(struct arena *arena, const struct trend *trend, uint32_t run,
                               struct look look)
{
    const struct trend_point *point = &trend->points[run];
    return point->counted ? number_text(arena, point->cost, trend->unit, look.exact) : "n/a";
}

const char *history_change_words(struct arena *arena, const struct change *change)
{
    if (!diff_delta(change))
        return "same";
    const char *ratio = diff_ratio_words(arena, change);
    if (!*ratio)
        ratio = !change->cost[SIDE_OLD] ? "from 0" : diff_delta(change) > 0 ? "up" : "down";
    return change->verdict == VERDICT_NOISE ? arena_printf(arena, "(%s)", ratio) : ratio;
}

const char *history_point_change(struct arena *arena, const struct trend_point *point)
{
    return point->counted && point->before != NO_ID ? history_change_words(arena, &point->change)
                                                    : "";
}

void history_add_verdict(struct value *to, const struct trend_point *point)
{
    value_add_bool(to, "jump", point->jump);
    diff_add_verdict(to, diff_shown_verdict(&point->change));
}

void history_add_span(struct value *to, const struct history_view *view, const struct trend *trend)
{
    struct arena *arena = value_arena(to);
    uint32_t ends[SIDES] = {0, view->history->runs.count - 1};
    while (ends[SIDE_OLD] < ends[SIDE_NEW] && !trend->points[ends[SIDE_OLD]].counted)
        ends[SIDE_OLD]++;
    while (ends[SIDE_OLD] < ends[SIDE_NEW] && !trend->points[ends[SIDE_NEW]].counted)
        ends[SIDE_NEW]--;
    value_add_text(to, "first", history_point_cost(arena, trend, ends[SIDE_OLD], view->look));
    value_add_text(to, "last", history_point_cost(arena, trend, ends[SIDE_NEW], view->look));

    struct decimal first = trend->points[ends[SIDE_OLD]].cost;
    struct decimal last = trend->points[ends[SIDE_NEW]].cost;
    struct change change = {0};
    int scale = MAX(first.scale, last.scale);
    bool known = ends[SIDE_OLD] != ends[SIDE_NEW] && first.units >= 0 && last.units >= 0 &&
                 decimal_units_at(first, scale, &change.cost[SIDE_OLD]) &&
                 decimal_units_at(last, scale, &change.cost[SIDE_NEW]);
    value_add_text(to, "overall", known ? diff_ratio_words(arena, &change) : "");
    value_add_bool(to, "several", ends[SIDE_OLD] != ends[SIDE_NEW]);
}
