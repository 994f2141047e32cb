#include "annotate/analysis/findings/inquiry.h"

#include "annotate/analysis/findings/rule.h"

struct finding *inquiry_add(struct inquiry *inquiry, double share, struct spot place)
{
    const char *text = arena_copy(inquiry->arena, buffer_span(&inquiry->sentence));
    ARRAY_PUSH(inquiry->found, (struct finding){inquiry->rule->kind, MIN(share, 1), place, text,
                                                .hint = inquiry->rule->hint});
    inquiry->sentence.size = 0;
    return &inquiry->found.at[inquiry->found.count - 1];
}

bool inquiry_has_found(const struct inquiry *inquiry, const struct rule *rule)
{
    ARRAY_EACH (finding, inquiry->found)
        if (finding->kind == rule->kind)
            return true;
    return false;
}

bool inquiry_lies_in(const struct inquiry *inquiry, struct spot spot, uint32_t function)
{
    const struct tally *tally = inquiry->tally;
    const struct tally_function *real = &tally->functions.at[spot.function];
    for (uint32_t i = 0; spot.line && i < real->site_count; i++) {
        const struct site *site = &tally->sites.at[real->first_site + i];
        if (site->line == spot.line && site->inner == function)
            return true;
    }
    const struct tally_function *host = &tally->functions.at[function];
    for (uint32_t i = 0; spot.line && i < host->site_count; i++)
        if (tally->sites.at[host->first_site + i].line == spot.line)
            return true;
    return spot.function == function;
}

bool inquiry_is_explained(const struct inquiry *inquiry, struct spot spot)
{
    ARRAY_EACH (known, inquiry->explained) {
        if (!spot.line || !known->spot.line) {
            if (inquiry_lies_in(inquiry, known->spot, spot.function))
                return true;
        } else if (known->spot.line == spot.line ||
                   (known->skids && inquiry_within_skid(inquiry, known->spot.line, spot.line))) {
            return true;
        }
    }
    return false;
}

bool inquiry_has_shares(const struct inquiry *inquiry, const struct measure *measure)
{
    if (!measure)
        return false;
    const struct event *event = inquiry->tally->columns.at[measure->column].event;
    return event->total > 0 && event->magnitude == (uint64_t)event->total &&
           measure_count(measure, inquiry->tally->totals) > 0;
}

bool inquiry_is_solid(const struct inquiry *inquiry, const struct measure *measure, double share)
{
    double samples;
    return !tally_samples(inquiry->tally, inquiry->tally->totals, measure->column, &samples) ||
           samples * share > LEAST_SAMPLES - 0.5;
}

bool inquiry_is_trusted_time(const struct inquiry *inquiry, const struct measure *measure)
{
    double samples;
    return (event_seconds_per(measure->unit) > 0 || measure->type->role == ROLE_CYCLES) &&
           inquiry_has_shares(inquiry, measure) &&
           tally_samples(inquiry->tally, inquiry->tally->totals, measure->column, &samples) &&
           samples >= TRUSTED_SAMPLES;
}

bool inquiry_stalls(const struct inquiry *inquiry, const struct measure *instructions,
                    const int64_t *row)
{
    const double least_factor = 5;
    return instructions && instructions->type->role == ROLE_INSTRUCTIONS &&
           inquiry_is_trusted_time(inquiry, inquiry->cost) &&
           measure_share(inquiry->cost, inquiry->tally, row) >=
               least_factor * measure_share(instructions, inquiry->tally, row);
}

bool inquiry_within_skid(const struct inquiry *inquiry, uint32_t line, uint32_t other)
{
    const struct tally_line *a = &inquiry->tally->lines.at[line],
                            *b = &inquiry->tally->lines.at[other];
    return a->file == b->file && llabs((int64_t)a->number - b->number) <= SKID_LINES;
}

bool inquiry_has_trait(const struct inquiry *inquiry, const struct measure *measure,
                       unsigned traits)
{
    return profile_has(inquiry->tally->columns.at[measure->column].profile, traits);
}

bool inquiry_is_of_heap(const struct inquiry *inquiry, const struct measure *measure)
{
    ARRAY_EACH (event, inquiry->tally->columns.at[measure->column].profile->events) {
        enum event_role role = event_type_of(span_of(event->name))->role;
        if (role == ROLE_HEAP || role == ROLE_HEAP_PEAK)
            return true;
    }
    return false;
}

struct spot inquiry_own_spot(const struct inquiry *inquiry, uint32_t function, uint32_t line)
{
    return (struct spot){function, causes_line_is_own(&inquiry->causes, line) ? line : UNKNOWN};
}
