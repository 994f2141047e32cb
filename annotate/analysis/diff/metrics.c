#include "annotate/analysis/diff/metrics.h"

#include "annotate/analysis/diff/figures.h"
#include "annotate/analysis/diff/runs.h"
#include "annotate/analysis/statistics/significance.h"
#include "parsers/model/events.h"
#include "parsers/model/vocabulary.h"
#include "parsers/text/nearest.h"

#include <math.h>

static bool lists_name(const struct figures *figures, const struct figure *wanted)
{
    ARRAY_EACH (figure, *figures)
        if (figure->side.profile->producer == wanted->side.profile->producer &&
            strcmp(figure->name, wanted->name) == 0)
            return true;
    return false;
}

/* By its name, or else by the one other spelling that nothing else claims. Tools may differ only if
 * the old side lacks the new one's and the new side lacks the old one's. */
static struct figure *old_figure_for(const struct figure *wanted,
                                     const struct figures figures[SIDES],
                                     const struct study *const studies[SIDES])
{
    const struct producer *tool = wanted->side.profile->producer;
    struct event_choice choice = {.wanted = wanted->name, .is_recorded = true};
    ARRAY_EACH (figure, figures[SIDE_OLD]) {
        const struct producer *old_tool = figure->side.profile->producer;
        bool tools_agree = old_tool == tool || (!study_profile(studies[SIDE_OLD], tool) &&
                                                !study_profile(studies[SIDE_NEW], old_tool));
        if (figure->taken || !tools_agree || strcmp(figure->unit, wanted->unit) != 0)
            continue;
        if (strcmp(figure->name, wanted->name) == 0)
            return figure;
        struct event_choice with_it = choice;
        event_offer(&with_it, old_tool, figure->name, figure);
        if (with_it.best == figure && !lists_name(&figures[SIDE_NEW], figure))
            choice = with_it;
    }
    return (struct figure *)event_chosen(&choice);
}

static const struct event *event_of(const struct metric_side *side)
{
    return side->profile && side->event != NO_ID ? &side->profile->events.at[side->event] : NULL;
}

static double samples_in(const struct metric_side *side, int64_t cost, int64_t counted)
{
    const struct event *event = event_of(side);
    if (!event || event->kind != EVENT_SAMPLED)
        return 0;
    if (event->sample_counter != NO_ID)
        return decimal_to_double(
            (struct decimal){counted, side->profile->events.at[event->sample_counter].scale});
    double amount = decimal_to_double((struct decimal){cost, event->scale});
    return event->period > 0 ? amount / event->period : 0;
}

/* What a sample stands for, if the event only counts the samples of the profile's first. Else 0. */
static double period_behind(const struct metric_side *side)
{
    const struct event *event = event_of(side);
    if (!event || side->event == 0 || event->sample_counter != side->event || !event->total)
        return 0;
    const struct event *first = &side->profile->events.at[0];
    return strcmp(event->name, "samples") == 0 && first->unit[0]
               ? (double)first->total / (double)event->total
               : 0;
}

static void describe_sampling(struct metric *metric)
{
    double periods[SIDES];
    metric->tested = metric->kind == MEASURE_EVENT;
    for (enum side side = 0; side < SIDES; side++) {
        const struct event *event = event_of(&metric->side[side]);
        bool sampled = event && event->kind == EVENT_SAMPLED;
        metric->sampled |= sampled;
        metric->tested &= sampled && (event->sample_counter != NO_ID || event->period > 0);
        periods[side] = period_behind(&metric->side[side]);
    }
    bool both = periods[SIDE_OLD] > 0 && periods[SIDE_NEW] > 0;
    metric->period_ratio = both ? periods[SIDE_NEW] / periods[SIDE_OLD] : 1;
}

static bool is_time(const char *name, const char *unit)
{
    enum event_role role = event_type_of(span_of(name))->role;
    return event_seconds_per(unit) > 0 || role == ROLE_CLOCK || role == ROLE_CYCLES;
}

static void choose_drift(struct metric *metric, const struct metric_side *side)
{
    const struct event *event = event_of(side);
    enum event_role role = event_type_of(span_of(metric->name))->role;
    /* perf's `samples` are those of its first event. */
    const struct event *first = event && role == ROLE_SAMPLES ? side->profile->events.at : NULL;
    metric->is_time = is_time(metric->name, metric->unit) || metric_wants_more(metric) ||
                      (first && is_time(first->name, first->unit));
    if (!event && (role == ROLE_INSTRUCTIONS || role == ROLE_ATTEMPTS))
        metric->drift = SIGNIFICANCE_LEAST_DRIFT;
    else
        metric->drift = event && !metric->is_time ? SIGNIFICANCE_DRIFT : SIGNIFICANCE_MOST_DRIFT;
}

/* Either figure may be NULL. */
static bool add_metric(struct metrics *metrics, struct figure *const pair[SIDES], struct diag *diag)
{
    const struct figure *named = pair[SIDE_NEW] ? pair[SIDE_NEW] : pair[SIDE_OLD];
    struct metric metric = {.name = named->name, .unit = named->unit, .kind = named->kind};
    metric.producer = named->side.profile->producer;
    metric.scale = MAX(named->total.scale, pair[SIDE_OLD] ? pair[SIDE_OLD]->total.scale : 0);
    int64_t reach[SIDES] = {0}, both;
    bool fits = true, has_negative = false;
    for (enum side side = 0; side < SIDES; side++) {
        struct figure *figure = pair[side];
        if (!figure)
            continue;
        figure->taken = true;
        metric.side[side] = figure->side;
        int64_t *factor = &metric.side[side].factor;
        fits = fits &&
               decimal_units_at((struct decimal){1, figure->total.scale}, metric.scale, factor) &&
               !__builtin_mul_overflow(figure->magnitude, *factor, &reach[side]);
        metric.total.cost[side] = fits ? figure->total.units * *factor : 0;
        has_negative |= metric.total.cost[side] != reach[side];
    }
    if (!fits || (has_negative && __builtin_add_overflow(reach[0], reach[1], &both)))
        return diag_error(diag, named->side.profile->origin, 0,
                          "the change in %s overflows a signed 64-bit count", named->name);
    describe_sampling(&metric);
    choose_drift(&metric, &named->side);
    runs_measure_total(&metric);
    ARRAY_PUSH(*metrics, metric);
    return true;
}

bool metrics_pair(struct metrics *metrics, const struct study *const studies[SIDES],
                  struct diag *diag)
{
    struct figures figures[SIDES] = {{0}};
    bool ok = figures_list(&figures[SIDE_OLD], studies[SIDE_OLD], diag) &&
              figures_list(&figures[SIDE_NEW], studies[SIDE_NEW], diag);
    ARRAY_EACH (figure, figures[SIDE_NEW]) {
        struct figure *pair[SIDES] = {old_figure_for(figure, figures, studies), figure};
        ok = ok && add_metric(metrics, pair, diag);
    }
    ARRAY_EACH (figure, figures[SIDE_OLD])
        ok = ok && (figure->taken || add_metric(metrics, (struct figure *[]){figure, NULL}, diag));
    free(figures[SIDE_OLD].at);
    free(figures[SIDE_NEW].at);
    return ok;
}

static void add_names(struct buffer *out, const struct metrics *metrics, enum side side)
{
    size_t start = out->size;
    ARRAY_EACH (metric, *metrics)
        if (metric->side[side].counted)
            buffer_printf(out, "%s%s%s%s%s", out->size > start ? ", " : "", metric->name,
                          *metric->unit ? " (" : "", metric->unit, *metric->unit ? ")" : "");
    if (out->size == start)
        buffer_add_string(out, "none");
}

static void explain_unknown(const struct metrics *metrics, const char *name, struct buffer *why)
{
    struct nearest nearest = {.typed = span_of(name)};
    ARRAY_EACH (metric, *metrics)
        nearest_offer(&nearest, metric->name);
    buffer_printf(why, "unknown event '%s'; ", name);
    if (nearest_is_close(&nearest))
        buffer_printf(why, "did you mean '%s'? ", nearest.best);
    buffer_add_string(why, "the events are: ");
    add_names(why, metrics, SIDE_NEW);
}

/* How many samples at the standard rate one of this side's stands for. */
static int64_t sample_worth(const struct metric_side *side)
{
    struct decimal rate;
    if (!event_of(side) ||
        !decimal_parse(span_of(profile_fact(side->profile, FACT_SAMPLING_RATE)), &rate) ||
        rate.units <= 0)
        return 1;
    return MAX(llround(STANDARD_SAMPLING_RATE / decimal_to_double(rate)), 1);
}

void metrics_standardise_samples(struct metrics *metrics)
{
    ARRAY_EACH (metric, *metrics) {
        if (strcmp(metric->name, "samples") != 0)
            continue;
        bool has_periods = period_behind(&metric->side[SIDE_OLD]) > 0 &&
                           period_behind(&metric->side[SIDE_NEW]) > 0;
        for (enum side side = 0; side < SIDES; side++) {
            struct metric_side *own = &metric->side[side];
            int64_t worth = sample_worth(own), reach;
            if (worth == 1 || __builtin_mul_overflow(event_of(own)->magnitude, worth, &reach) ||
                __builtin_mul_overflow(reach, 2 * own->factor, &reach))
                continue;
            own->factor *= worth;
            metric->total.cost[side] *= worth;
            if (has_periods)
                metric->period_ratio *= side == SIDE_OLD ? (double)worth : 1 / (double)worth;
        }
        runs_measure_total(metric);
    }
}

void metric_explain_unshared(const struct metric *metric, struct buffer *why)
{
    enum side lacking = metric->side[SIDE_NEW].counted ? SIDE_OLD : SIDE_NEW;
    const struct profile *profile = metric->side[lacking].profile;
    if (profile)
        buffer_printf(why, "%s was not counted in %s", metric->name, profile->origin);
    else
        buffer_printf(why, "the %s run has no %s of %s; record both runs in the same way",
                      lacking == SIDE_OLD ? "old" : "new", metric->name, metric->producer->name);
}

const struct metric *metrics_find(const struct metrics *metrics, const char *name,
                                  struct buffer *why)
{
    const struct metric *unshared = NULL;
    for (int qualified = 0; qualified < 2 && !unshared; qualified++)
        ARRAY_EACH (metric, *metrics) {
            if (name && !producer_names_event(name, qualified, metric->producer, metric->name))
                continue;
            if (metric_is_shared(metric))
                return metric;
            unshared = unshared ? unshared : metric;
        }
    struct event_choice choice = {.wanted = name};
    ARRAY_EACH (metric, *metrics)
        if (name && !unshared && metric->side[SIDE_NEW].profile)
            event_offer(&choice, metric->producer, metric->name, metric);
    const struct metric *alike = event_chosen(&choice);
    if (alike && metric_is_shared(alike))
        return alike;
    unshared = alike ? alike : unshared;
    if (!name) {
        buffer_add_string(why, "the runs have no event in common. The old one has: ");
        add_names(why, metrics, SIDE_OLD);
        buffer_add_string(why, ". The new one has: ");
        add_names(why, metrics, SIDE_NEW);
    } else if (unshared) {
        metric_explain_unshared(unshared, why);
    } else {
        explain_unknown(metrics, name, why);
    }
    return NULL;
}

static double sum_of(const struct formula *formula, const int64_t *costs)
{
    double sum = 0;
    for (uint32_t i = 0; i < formula->count; i++)
        sum += (double)costs[formula->terms[i].column];
    return sum;
}

void metric_add(const struct metric *metric, enum side side, const int64_t *costs,
                struct change *change)
{
    const struct metric_side *own = &metric->side[side];
    uint32_t counter = own->profile->events.at[own->event].sample_counter;
    int64_t cost = costs[own->event];
    if (metric->kind == MEASURE_SUM)
        cost = measure_count(&(struct measure){.kind = MEASURE_SUM, .over = own->over}, costs);
    if (own->factor != 1)
        cost = metric_units((long double)cost * own->factor);
    change->cost[side] = decimal_saturating_add(change->cost[side], cost);
    change->samples[side] +=
        samples_in(own, costs[own->event], counter == NO_ID ? 0 : costs[counter]);
    if (metric_is_quotient(metric)) {
        change->over[side] += sum_of(&own->over, costs);
        change->under[side] += sum_of(&own->under, costs);
    }
}

int64_t metric_units(long double amount)
{
    return fabsl(amount) < 0x1p63L - 0.5L ? llroundl(amount) : amount < 0 ? -INT64_MAX : INT64_MAX;
}

int64_t metric_ratio_units(enum measure_kind kind, double value)
{
    return metric_units(fmax(value, 0) * (kind == MEASURE_PERCENT ? 100 : 1) *
                        pow(10, METRIC_RATIO_SCALE));
}

void metric_settle(const struct metric *metric, struct change *change)
{
    for (enum side side = 0; metric_is_quotient(metric) && side < SIDES; side++)
        if (event_of(&metric->side[side]))
            change->cost[side] =
                change->under[side] > 0
                    ? metric_ratio_units(metric->kind, change->over[side] / change->under[side])
                    : 0;
}

double diff_size(const struct change *change)
{
    double size = fabs((double)diff_delta(change));
    const double *under = change->under;
    return under[SIDE_OLD] > 0 || under[SIDE_NEW] > 0
               ? size * fmin(under[SIDE_OLD], under[SIDE_NEW])
               : size;
}

void diff_add_change(struct change *sum, const struct change *term)
{
    for (enum side side = 0; side < SIDES; side++) {
        sum->cost[side] = decimal_saturating_add(sum->cost[side], term->cost[side]);
        sum->samples[side] += term->samples[side];
        sum->over[side] += term->over[side];
        sum->under[side] += term->under[side];
    }
    sum->has_interval |= term->has_interval;
    sum->low += term->low;
    sum->high += term->high;
    sum->error += term->error;
}

const char *diff_verdict_name(enum cost_verdict verdict)
{
    static const char *const names[] = {"same", "better", "worse", "noise"};
    return names[verdict];
}
