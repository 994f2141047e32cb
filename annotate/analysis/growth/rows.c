#include "annotate/analysis/growth/rows.h"

#include <math.h>

bool growth_is_known(const struct tally *tally, const struct measure *measure)
{
    return measure && measure_adds_up(measure) && tally_part_of(tally, measure->column)->size_count;
}

const struct measure *growth_instead_of_samples(const struct measures *measures,
                                                const struct measure *measure)
{
    if (measure->type->role == ROLE_SAMPLES)
        ARRAY_EACH (other, measures->all)
            if (other != measure && other->kind == MEASURE_EVENT &&
                measures->tally->columns.at[other->column].sample_column == measure->column)
                return other;
    return measure;
}

const struct measure *growth_measure(const struct selection *selection)
{
    const struct measure *count = selection->measures.all.at;
    if (selection->reason == RANK_TIME && growth_is_known(selection->tally, count))
        return count;
    return growth_is_known(selection->tally, selection->rank)
               ? growth_instead_of_samples(&selection->measures, selection->rank)
               : NULL;
}

struct growth_point growth_point_of(const struct tally *tally, const struct measure *measure,
                                    const struct sized *sized, const int64_t *costs)
{
    const struct part *part = tally_part_of(tally, measure->column);
    const struct event *event = &sized->profile->events.at[measure->column - part->first_column];
    struct growth_point point = {sized->size, (double)measure_count(measure, costs), 0};
    if (event->kind != EVENT_SAMPLED && event_seconds_per(event->unit) <= 0)
        return point;
    double each = fmax(event->period * pow(10, event->scale), 1); /* What a sample stands for. */
    if (event->sample_counter != NO_ID) {
        const struct event *samples = &sized->profile->events.at[event->sample_counter];
        each = (double)MAX(event->total, 1) /
               fmax(decimal_to_double((struct decimal){samples->total, samples->scale}), 1);
    }
    point.error = hypot(sqrt((fabs(point.cost) + each) * each), GROWTH_DRIFT * point.cost);
    return point;
}

struct growth_points growth_points_of(const struct tally *tally, const struct measure *measure,
                                      enum rank_by by, uint32_t id)
{
    const struct part *part = tally_part_of(tally, measure->column);
    struct growth_points points = {0};
    for (const struct sized *sized = part->sizes; points.count < part->size_count; sized++) {
        const struct costs *tables[] = {[BY_FUNCTION] = &sized->functions,
                                        [BY_LINE] = &sized->lines,
                                        [BY_FILE] = &sized->files,
                                        [BY_OBJECT] = &sized->objects};
        ARRAY_PUSH(points,
                   growth_point_of(tally, measure, sized,
                                   id == NO_ID ? sized->totals : costs_read(tables[by], id)));
    }
    return points;
}

static struct growth fit_row(const struct tally *tally, const struct measure *measure,
                             enum rank_by by, uint32_t id)
{
    AUTO_FREE struct growth_points points = growth_points_of(tally, measure, by, id);
    return points.at && points.at[points.count - 1].cost > 0 ? growth_fit(points.at, points.count)
                                                             : (struct growth){0};
}

/* Of a function, a file or the total. */
static bool holds_steep_line(const struct tally *tally, const struct measure *measure,
                             enum rank_by by, uint32_t id, double cost)
{
    const double least_part = 0.01;
    const struct part *part = tally_part_of(tally, measure->column);
    bool by_sites = id != NO_ID && by == BY_FUNCTION;
    uint32_t first = 0, count = id == NO_ID ? tally->lines.count : 0;
    if (by_sites) {
        first = tally->functions.at[id].first_site;
        count = tally->functions.at[id].site_count;
    } else if (id != NO_ID && by == BY_FILE) {
        first = tally->files.at[id].first_line;
        count = tally->files.at[id].line_count;
    }
    for (uint32_t i = first; i < first + count; i++) {
        uint32_t line = by_sites ? tally->sites.at[i].line : i;
        const int64_t *costs = costs_read(&part->sizes[part->size_count - 1].lines, line);
        if (line == UNKNOWN || (double)measure_count(measure, costs) < least_part * cost)
            continue;
        struct growth growth = fit_row(tally, measure, BY_LINE, line);
        if (growth_is_steep(&growth))
            return true;
    }
    return false;
}

struct growth growth_of_row(const struct tally *tally, const struct measure *measure,
                            enum rank_by by, uint32_t id)
{
    if (!growth_is_known(tally, measure))
        return (struct growth){0};
    struct growth growth = fit_row(tally, measure, by, id);
    /* Much n and a little n² can pass for n log n or for steps, until the lines are seen. */
    bool is_gentle = growth.named == GROWTH_N_LOG_N || growth.named == GROWTH_ABOUT_LINEAR;
    if ((is_gentle || growth.may_be_steps) &&
        holds_steep_line(tally, measure, by, id, growth.cost)) {
        growth.is_good |= growth.may_be_steps;
        growth.named = is_gentle ? GROWTH_UNNAMED : growth.named;
    }
    return growth;
}

const char *growth_row_words(struct arena *arena, const struct selection *selection,
                             enum rank_by by, uint32_t id)
{
    if (id == NO_ID)
        return NULL;
    struct growth growth = growth_of_row(selection->tally, growth_measure(selection), by, id);
    return growth_words(arena, &growth);
}
