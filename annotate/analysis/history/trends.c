#include "annotate/analysis/history/trends.h"

#include "annotate/analysis/growth/survey.h"
#include "parsers/base/path.h"
#include "parsers/model/events.h"
#include "parsers/model/vocabulary.h"
#include "parsers/text/nearest.h"

#include <math.h>

static const char *kept_text(struct arena *arena, const char *text)
{
    return text && *text ? arena_copy(arena, span_of(text)) : NULL;
}

/* Enough for metrics_pair, so that any two runs get the verdict that `diff` would give them. */
static struct profile *outline_of(struct arena *arena, const struct study *study,
                                  const struct profile *profile)
{
    struct profile *outline = arena_alloc(arena, 1, sizeof *outline);
    outline->producer = profile->producer;
    outline->origin = arena_copy(arena, span_of(profile->origin));
    struct doubts doubts = study_doubts(study, profile->producer);
    outline->doubts.at = arena_alloc(arena, doubts.count, sizeof(struct doubt));
    ARRAY_EACH (doubt, doubts) {
        struct doubt *copy = &outline->doubts.at[outline->doubts.count++];
        *copy = *doubt;
        copy->text = arena_copy(arena, span_of(doubt->text));
    }
    free(doubts.at);
    outline->events.at = arena_alloc(arena, profile->events.count, sizeof(struct event));
    ARRAY_EACH (event, profile->events) {
        struct event *copy = &outline->events.at[outline->events.count++];
        *copy = *event;
        copy->name = arena_copy(arena, span_of(event->name));
        copy->unit = arena_copy(arena, span_of(event->unit));
    }
    outline->counters.at = arena_alloc(arena, profile->counters.count, sizeof(struct counter));
    ARRAY_EACH (counter, profile->counters) {
        struct counter *copy = &outline->counters.at[outline->counters.count++];
        *copy = *counter;
        copy->name = arena_copy(arena, span_of(counter->name));
        copy->unit = arena_copy(arena, span_of(counter->unit));
    }
    return outline;
}

static void add_outlines(struct arena *arena, struct study *outline, const struct study *study,
                         const struct profile *shown)
{
    AUTO_FREE struct study_repeats repeats = study_repeats(study, shown);
    ARRAY_EACH (repeat, repeats) {
        struct profile **copy = arena_alloc(arena, 1, sizeof(struct profile *));
        *copy = outline_of(arena, study, repeat->profile);
        ARRAY_PUSH(outline->runs, (struct study_run){{.repeat = repeat->number}, {copy, 1, 1}});
        if (repeat->profile == shown)
            outline->profiles.at[outline->profiles.count++] = *copy;
    }
}

static void add_growths(struct arena *arena, struct history_run *run, const struct study *study)
{
    AUTO(growth_survey) survey = growth_survey_of(study);
    ARRAY_EACH (measure, survey.measures.all)
        if (growth_is_known(survey.tally, measure))
            ARRAY_PUSH(run->growths,
                       (struct history_growth){
                           tally_part_of(survey.tally, measure->column)->profile->producer,
                           kept_text(arena, measure->name),
                           growth_of_row(survey.tally,
                                         growth_instead_of_samples(&survey.measures, measure),
                                         BY_FUNCTION, NO_ID)});
}

void history_add_run(struct history *history, const char *path, const struct study *study)
{
    struct arena *arena = &history->arena;
    const struct provenance *noted = &study->provenance;
    const char *label = kept_text(arena, noted->label);
    struct history_run run = {
        .path = path,
        .label = label ? label : path_basename(path_normalise(arena, path)),
        .outline.provenance = {.date = kept_text(arena, noted->date),
                               .commit = kept_text(arena, noted->commit),
                               .pairing = kept_text(arena, noted->pairing),
                               .dirty = noted->dirty},
        .outline.profiles.at = arena_alloc(arena, study->profiles.count, sizeof(struct profile *)),
        .saved = true,
    };
    if (!*run.label)
        run.label = path;
    ARRAY_EACH (profile, study->profiles) {
        add_outlines(arena, &run.outline, study, *profile);
        run.saved &= (*profile)->saved;
    }
    add_growths(arena, &run, study);
    ARRAY_PUSH(history->runs, run);
}

struct dated_run {
    struct history_run run;
    uint32_t place;
};

static int earliest_first(const void *a, const void *b)
{
    const struct dated_run *left = a, *right = b;
    int order = strcmp(left->run.outline.provenance.date, right->run.outline.provenance.date);
    return order ? order : ORDER(left->place, right->place);
}

/* A run without a date keeps its place, and the others are sorted round it. */
static void order_runs(struct history *history)
{
    AUTO_FREE ARRAY(struct dated_run) dated = {0};
    ARRAY_EACH (run, history->runs)
        if (run->outline.provenance.date)
            ARRAY_PUSH(dated, (struct dated_run){*run, dated.count});
    ARRAY_SORT(dated, earliest_first);
    struct history_run *place = history->runs.at;
    ARRAY_EACH (next, dated) {
        while (!place->outline.provenance.date)
            place++;
        *place++ = next->run;
    }
}

static bool is_trend_of(const struct trend *trend, const struct metric *metric)
{
    return trend->producer == metric->producer && strcmp(trend->name, metric->name) == 0 &&
           strcmp(trend->unit, metric->unit) == 0;
}

/* Another spelling continues a trend, unless the run has the trend's own as well. */
static struct trend *trend_for(struct history *history, uint32_t run, const struct metrics *all,
                               const struct metric *metric)
{
    struct event_choice choice = {.wanted = metric->name, .is_recorded = true};
    ARRAY_EACH (trend, history->events) {
        if (is_trend_of(trend, metric))
            return trend;
        bool is_free = !trend->points[run].listed && trend->producer == metric->producer &&
                       strcmp(trend->unit, metric->unit) == 0;
        for (uint32_t i = 0; is_free && i < all->count; i++)
            is_free = !is_trend_of(trend, &all->at[i]);
        if (is_free)
            event_offer(&choice, trend->producer, trend->name, trend);
    }
    if (event_chosen(&choice))
        return (struct trend *)event_chosen(&choice);
    struct trend trend = {.name = metric->name, .unit = metric->unit, .producer = metric->producer};
    trend.points = arena_alloc(&history->arena, history->runs.count, sizeof *trend.points);
    ARRAY_PUSH(history->events, trend);
    return &history->events.at[history->events.count - 1];
}

static bool pair_runs(const struct history *history, uint32_t before, uint32_t after,
                      struct metrics *metrics, struct diag *diag)
{
    const struct study *studies[] = {&history->runs.at[before].outline,
                                     &history->runs.at[after].outline};
    metrics->count = 0;
    return metrics_pair(metrics, studies, diag);
}

static void add_point(struct history *history, uint32_t run, const struct metrics *all,
                      const struct metric *metric)
{
    struct trend *trend = trend_for(history, run, all, metric);
    struct trend_point *points = trend->points;
    points[run] = (struct trend_point){.listed = true,
                                       .metric = (uint32_t)(metric - all->at),
                                       .counted = metric->side[SIDE_NEW].counted,
                                       .cost = {metric->total.cost[SIDE_NEW], metric->scale},
                                       .has_samples = metric->tested,
                                       .samples = metric->total.samples[SIDE_NEW],
                                       .lowest = metric->side[SIDE_NEW].lowest,
                                       .highest = metric->side[SIDE_NEW].highest,
                                       .before = NO_ID};
    ARRAY_EACH (growth, history->runs.at[run].growths) {
        if (growth->producer == metric->producer && span_is(span_of(growth->event), metric->name)) {
            points[run].growth = growth->fit;
            trend->has_sizes = true;
        }
    }
    for (uint32_t earlier = run; earlier-- > 0 && points[run].before == NO_ID;)
        if (points[earlier].counted && points[run].counted)
            points[run].before = earlier;
}

bool history_is_jump(const struct history *history, const struct change *change, int64_t whole)
{
    return diff_is_real(change) &&
           fabs((double)diff_delta(change)) / fabs((double)whole) >= history->threshold;
}

double history_weight(const struct change *change)
{
    double larger =
        fmax(fabs((double)change->cost[SIDE_OLD]), fabs((double)change->cost[SIDE_NEW]));
    return diff_is_real(change) ? fabs((double)diff_delta(change)) / larger : 0;
}

static void judge_point(const struct history *history, struct trend_point *point,
                        const struct metric *metric)
{
    point->change = metric->total;
    point->change_scale = metric->scale;
    point->jump = history_is_jump(history, &point->change, point->change.cost[SIDE_OLD]);
}

/* A derived measure is followed only if it is asked for. */
static bool is_followed(const struct metric *metric, const struct string_list *names)
{
    struct event_choice choice = {0};
    for (uint32_t i = 0; i < names->count && !event_chosen(&choice); i++) {
        choice = (struct event_choice){.wanted = names->at[i]};
        event_offer(&choice, metric->producer, metric->name, metric);
    }
    return metric->kind == MEASURE_EVENT || event_chosen(&choice);
}

static bool follow_run(struct history *history, uint32_t run, const struct string_list *names,
                       struct diag *diag)
{
    AUTO_FREE struct metrics metrics = {0};
    uint32_t paired_with = run;
    bool ok = pair_runs(history, run, run, &metrics, diag);
    ARRAY_EACH (metric, metrics)
        if (is_followed(metric, names))
            add_point(history, run, &metrics, metric);
    ARRAY_EACH (trend, history->events) {
        struct trend_point *point = &trend->points[run];
        if (!ok || !point->counted || point->before == NO_ID)
            continue;
        if (point->before != paired_with)
            ok = pair_runs(history, point->before, run, &metrics, diag);
        paired_with = point->before;
        if (ok && metric_is_shared(&metrics.at[point->metric]))
            judge_point(history, point, &metrics.at[point->metric]);
    }
    return ok;
}

/* Which events to look among: NULL allows any. */
struct wanted {
    const char *name;
    bool qualified;
    const struct producer *producer;
};

/* The first of those that the most runs counted, or NULL if no run counted any. */
static const struct trend *most_counted(const struct history *history, struct wanted wanted)
{
    const struct trend *best = NULL;
    uint32_t most = 0;
    ARRAY_EACH (trend, history->events) {
        if ((wanted.name &&
             !producer_names_event(wanted.name, wanted.qualified, trend->producer, trend->name)) ||
            (wanted.producer && wanted.producer != trend->producer))
            continue;
        uint32_t count = 0;
        for (uint32_t run = 0; run < history->runs.count; run++)
            count += trend->points[run].counted;
        best = count > most ? trend : best;
        most = MAX(most, count);
    }
    return best;
}

static const struct trend *find_event(const struct history *history, const char *name)
{
    const struct trend *exact = most_counted(history, (struct wanted){name, false, NULL});
    exact = exact ? exact : most_counted(history, (struct wanted){name, true, NULL});
    struct event_choice choice = {.wanted = name};
    ARRAY_EACH (trend, history->events)
        if (most_counted(history, (struct wanted){trend->name, false, trend->producer}))
            event_offer(&choice, trend->producer, trend->name, trend);
    return exact ? exact : event_chosen(&choice);
}

bool history_has_chosen(const struct history *history, const struct trend *trend)
{
    ARRAY_EACH (id, history->chosen)
        if (&history->events.at[*id] == trend)
            return true;
    return false;
}

static bool choose(struct history *history, const struct trend *trend)
{
    if (trend && !history_has_chosen(history, trend))
        ARRAY_PUSH(history->chosen, (uint32_t)(trend - history->events.at));
    return trend != NULL;
}

static bool report_unknown(const struct history *history, const char *name, struct diag *diag)
{
    struct nearest nearest = {.typed = span_of(name)};
    AUTO(buffer) names = {0};
    ARRAY_EACH (trend, history->events) {
        if (!most_counted(history, (struct wanted){trend->name, false, trend->producer}))
            continue;
        nearest_offer(&nearest, trend->name);
        buffer_printf(&names, " %s:%s", trend->producer->name, trend->name);
    }
    if (nearest_is_close(&nearest))
        buffer_printf(&names, "; did you mean '%s'?", nearest.best);
    diag_report(diag, SEVERITY_ERROR, NULL, 0, "no run counted the event '%s'; the events are%s",
                name, buffer_string(&names));
    return false;
}

static bool choose_events(struct history *history, const struct string_list *names,
                          struct diag *diag)
{
    const struct trend *usual = most_counted(history, (struct wanted){0});
    if (!usual)
        return diag_error(diag, NULL, 0, "no run counted any event, so there is nothing to follow");
    history->events_named = names->count > 0;
    ARRAY_EACH (name, *names) {
        if (strcmp(*name, "all") == 0) {
            choose(history, usual);
            ARRAY_EACH (trend, history->events)
                choose(history, trend);
        } else if (!choose(history, find_event(history, *name))) {
            return report_unknown(history, *name, diag);
        }
    }
    if (names->count)
        return true;
    choose(history, usual);
    for (size_t i = 0; producer_at(i); i++)
        choose(history, most_counted(history, (struct wanted){.producer = producer_at(i)}));
    return true;
}

bool history_finish(struct history *history, const struct string_list *names, struct diag *diag)
{
    order_runs(history);
    for (uint32_t run = 0; run < history->runs.count; run++)
        if (!follow_run(history, run, names, diag))
            return false;
    return choose_events(history, names, diag);
}

void history_free(struct history *history)
{
    ARRAY_EACH (run, history->runs) {
        free(run->outline.runs.at);
        free(run->growths.at);
    }
    free(history->runs.at);
    free(history->events.at);
    free(history->chosen.at);
    arena_free(&history->arena);
}
