#include "annotate/analysis/diff/figures.h"

#include "annotate/analysis/query/counters.h"

#include <math.h>

static void list_events(struct figures *figures, const struct profile *profile)
{
    for (uint32_t id = 0; id < profile->events.count; id++) {
        const struct event *event = &profile->events.at[id];
        if (!event->hidden)
            ARRAY_PUSH(*figures, (struct figure){
                                     .name = event->name,
                                     .unit = event->unit,
                                     .side = {.profile = profile, .event = id, .counted = true},
                                     .total = {event->total, event->scale},
                                     .magnitude = event->magnitude,
                                 });
    }
}

static void list_derived(struct figures *figures, const struct profile *profile)
{
    AUTO(measures) measures = measures_derived_in(profile);
    ARRAY_EACH (measure, measures.all) {
        struct figure figure = {
            .name = measure->name,
            .unit = "",
            .kind = measure->kind,
            .side = {.profile = profile,
                     .event = measure->column,
                     .counted = true,
                     .over = measure->over,
                     .under = measure->under},
            .total.scale = measure_adds_up(measure) ? 0 : METRIC_RATIO_SCALE,
        };
        for (uint32_t i = 0; measure_adds_up(measure) && i < measure->over.count; i++) {
            const struct term *term = &measure->over.terms[i];
            figure.total.units += term->weight * profile->events.at[term->column].total;
            figure.magnitude += (uint64_t)term->weight * profile->events.at[term->column].magnitude;
        }
        ARRAY_PUSH(*figures, figure);
    }
}

/* A hybrid machine has a ratio for each kind of core, and neither stands for the run. */
static bool is_ambiguous(const struct counter_ratios *ratios, const struct counter_ratio *ratio)
{
    ARRAY_EACH (other, *ratios)
        if (other != ratio && strcmp(other->name, ratio->name) == 0)
            return true;
    return false;
}

struct counters figures_of_ratios(const struct profile *profile)
{
    struct counters counters = {0};
    for (struct counter_run run = {0}; counter_next_run(profile, &run);) {
        AUTO_FREE struct counter_ratios ratios = counter_ratios_of(run);
        ARRAY_EACH (ratio, ratios)
            if (!is_ambiguous(&ratios, ratio))
                ARRAY_PUSH(counters, (struct counter){
                                         .name = ratio->name,
                                         .unit = "",
                                         .value = {metric_ratio_units(ratio->kind, ratio->value),
                                                   METRIC_RATIO_SCALE},
                                         .repeats = ratio->over->repeats,
                                         .error_percent = hypot(ratio->over->error_percent,
                                                                ratio->under->error_percent),
                                     });
    }
    return counters;
}

static struct figure *figure_for(struct figures *figures, uint32_t first,
                                 const struct profile *profile, const struct counter *counter)
{
    ARRAY_EACH (figure, *figures)
        if (figure - figures->at >= first && strcmp(figure->name, counter->name) == 0 &&
            strcmp(figure->unit, counter->unit) == 0)
            return figure;
    ARRAY_PUSH(*figures, (struct figure){.name = counter->name,
                                         .unit = counter->unit,
                                         .side = {.profile = profile, .event = NO_ID}});
    return &figures->at[figures->count - 1];
}

/* The two sides may hold different numbers of runs, so a counter is the mean of its runs. */
static bool list_counters(struct figures *figures, const struct profile *profile,
                          struct counters counters, struct diag *diag)
{
    uint32_t first = figures->count;
    ARRAY_EACH (counter, counters) {
        struct figure *figure = figure_for(figures, first, profile, counter);
        if (counter->state != COUNTER_COUNTED)
            continue;
        figure->side.counted = true;
        figure->side.runs++;
        if (!decimal_add(&figure->total, counter->value))
            return diag_error(diag, profile->origin, 0,
                              "the sum of %s over its runs overflows a signed 64-bit count",
                              counter->name);
    }
    for (uint32_t i = first; i < figures->count; i++) {
        int64_t runs = MAX(figures->at[i].side.runs, 1), sum = figures->at[i].total.units;
        figures->at[i].total.units = sum / runs + (sum % runs * 2 >= runs);
        figures->at[i].magnitude = decimal_magnitude(figures->at[i].total.units);
    }
    return true;
}

static bool list_ratios(struct figures *figures, const struct profile *profile, struct diag *diag)
{
    uint32_t first = figures->count;
    AUTO_FREE struct counters ratios = figures_of_ratios(profile);
    bool ok = list_counters(figures, profile, ratios, diag);
    for (uint32_t i = first; i < figures->count; i++)
        figures->at[i].kind =
            span_ends(span_of(figures->at[i].name), "%") ? MEASURE_PERCENT : MEASURE_RATIO;
    return ok;
}

bool figures_list(struct figures *figures, const struct study *study, struct diag *diag)
{
    bool ok = true;
    ARRAY_EACH (each, study->profiles) {
        struct counters own = {(*each)->counters.at, (*each)->counters.count, 0};
        list_events(figures, *each);
        ok = ok && list_counters(figures, *each, own, diag);
    }
    ARRAY_EACH (each, study->profiles) {
        list_derived(figures, *each);
        ok = ok && list_ratios(figures, *each, diag);
    }
    ARRAY_EACH (figure, *figures) {
        figure->side.study = study;
        figure->side.name = figure->name;
    }
    return ok;
}
