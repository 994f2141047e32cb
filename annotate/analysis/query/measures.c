#include "annotate/analysis/query/measures.h"

#include "parsers/base/buffer.h"
#include "parsers/text/nearest.h"

/* NO_ID unless exactly one event fits, as a hybrid machine's two would give a mixed ratio. */
static uint32_t column_like(const struct part *part, struct span name)
{
    uint32_t found = NO_ID;
    for (uint32_t i = 0; i < part->profile->events.count; i++) {
        const struct event *event = &part->profile->events.at[i];
        if (event->hidden || event->scale || !event_is(event->name, name))
            continue;
        if (found != NO_ID)
            return NO_ID;
        found = part->first_column + i;
    }
    return found;
}

static bool parse_formula(const struct part *part, const char *names, struct formula *formula)
{
    for (struct span rest = span_of(names); rest.size;) {
        uint32_t column = column_like(part, span_take_word(&rest));
        if (column == NO_ID)
            return false;
        formula->terms[formula->count++] = (struct term){column, 1};
    }
    return true;
}

static struct measure measure_named(const struct part *part, const char *name, const char *meaning,
                                    enum measure_kind kind)
{
    const struct event_type *type = event_type_of(span_of(name));
    return (struct measure){.name = name,
                            .unit = "",
                            .meaning = span_of(meaning ? meaning : type->meaning).at,
                            .type = type,
                            .tool = part->profile->producer->name,
                            .kind = kind};
}

static void add_quotients(struct measures *measures, const struct part *part)
{
    for (const struct event_ratio *ratio = NULL;
         (ratio = event_next_ratio(ratio, RATIO_OF_PLACES));) {
        struct measure measure = measure_named(part, ratio->name, ratio->meaning, ratio->kind);
        if (parse_formula(part, ratio->over, &measure.over) &&
            parse_formula(part, ratio->under, &measure.under)) {
            measure.column = measure.over.terms[0].column;
            ARRAY_PUSH(measures->all, measure);
        }
    }
}

static void add_estimated_cycles(struct measures *measures, const struct part *part)
{
    struct measure measure =
        measure_named(part, EVENT_ESTIMATED_CYCLES, "estimated cycles", MEASURE_SUM);
    double size = 0;
    for (const struct event_type *type = NULL; (type = event_next_type(type));) {
        struct term term = {type->simulated ? column_like(part, span_of(type->name)) : NO_ID,
                            type->role == ROLE_INSTRUCTIONS ? 1 : type->penalty};
        if (!term.weight || term.column == NO_ID ||
            measure.over.count == COUNT_OF(measure.over.terms))
            continue;
        measure.over.terms[measure.over.count++] = term;
        size += (double)term.weight *
                (double)part->profile->events.at[term.column - part->first_column].magnitude;
    }
    /* Instructions come first in the catalogue, and there is no estimate without them. */
    measure.column = measure.over.terms[0].column;
    if (measure.over.count > 1 && measure.over.terms[0].weight == 1 && size < 9e18)
        ARRAY_PUSH(measures->all, measure);
}

struct measures measures_of(const struct tally *tally)
{
    struct measures measures = {.tally = tally};
    ARRAY_EACH (part, tally->parts) {
        for (uint32_t i = 0; i < part->profile->events.count; i++) {
            const struct event *event = &part->profile->events.at[i];
            struct measure measure = measure_named(part, event->name, NULL, MEASURE_EVENT);
            measure.unit = event->unit;
            measure.column = part->first_column + i;
            measure.scale = event->scale;
            if (!event->hidden)
                ARRAY_PUSH(measures.all, measure);
        }
        add_estimated_cycles(&measures, part);
        add_quotients(&measures, part);
    }
    return measures;
}

struct measures measures_derived_in(const struct profile *profile)
{
    struct measures measures = {0};
    add_estimated_cycles(&measures, &(struct part){.profile = profile});
    add_quotients(&measures, &(struct part){.profile = profile});
    return measures;
}

void measures_free(struct measures *measures)
{
    free(measures->all.at);
    *measures = (struct measures){0};
}

const struct measure *measures_find(const struct measures *measures, const char *name)
{
    ARRAY_EACH (measure, measures->all)
        if (strcmp(measure->name, name) == 0)
            return measure;
    ARRAY_EACH (measure, measures->all) {
        struct span rest = span_of(name);
        if (span_take(&rest, measure->tool) && span_take(&rest, ":") &&
            span_is(rest, measure->name))
            return measure;
    }
    return NULL;
}

const struct measure *measures_find_where(const struct measures *measures,
                                          const struct measure *preferred,
                                          bool (*test)(const struct profile *profile))
{
    if (preferred && test(measures->tally->columns.at[preferred->column].profile))
        return preferred;
    ARRAY_EACH (measure, measures->all)
        if (measure_adds_up(measure) && test(measures->tally->columns.at[measure->column].profile))
            return measure;
    return NULL;
}

const struct measure *measures_find_in(const struct measures *measures, uint32_t part,
                                       const char *name)
{
    ARRAY_EACH (measure, measures->all)
        if (measures->tally->columns.at[measure->column].part == part &&
            !strcmp(measure->name, name))
            return measure;
    return NULL;
}

const struct measure *measures_require(const struct measures *measures, const char *name,
                                       struct diag *diag)
{
    const struct measure *found = measures_find(measures, name);
    struct event_choice choice = {.wanted = name};
    ARRAY_EACH (measure, measures->all)
        event_offer(&choice, measures->tally->columns.at[measure->column].profile->producer,
                    measure->name, measure);
    found = found ? found : event_chosen(&choice);
    if (found)
        return found;
    AUTO(arena) arena = {0};
    AUTO(buffer) names = {0};
    struct nearest nearest = {.typed = span_of(name)};
    ARRAY_EACH (measure, measures->all) {
        const char *whole = arena_printf(&arena, "%s:%s", measure->tool, measure->name);
        nearest_offer(&nearest, measure->name);
        nearest_offer(&nearest, whole);
        buffer_printf(&names, "%s%s", names.size ? ", " : "",
                      measures_find(measures, measure->name) == measure ? measure->name : whole);
    }
    if (nearest_is_close(&nearest))
        diag_report(diag, SEVERITY_ERROR, NULL, 0,
                    "unknown event '%s'; did you mean '%s'? The events are: %s", name, nearest.best,
                    buffer_string(&names));
    else
        diag_report(diag, SEVERITY_ERROR, NULL, 0, "unknown event '%s'; the events are: %s", name,
                    names.size ? buffer_string(&names) : "none that belong to code");
    return NULL;
}

int64_t measure_count(const struct measure *measure, const int64_t *row)
{
    if (measure->kind == MEASURE_EVENT)
        return row[measure->column];
    int64_t sum = 0;
    for (uint32_t i = 0; i < measure->over.count; i++) {
        const struct term *term = &measure->over.terms[i];
        int64_t product;
        if (__builtin_mul_overflow(row[term->column], term->weight, &product))
            product = row[term->column] < 0 ? -INT64_MAX : INT64_MAX;
        sum = decimal_saturating_add(sum, product);
    }
    return sum;
}

int64_t measure_count_in_part(const struct measure *measure, const struct part *part,
                              const int64_t *row)
{
    if (measure->kind == MEASURE_EVENT)
        return row[measure->column - part->first_column];
    struct measure within = *measure;
    for (uint32_t i = 0; i < within.over.count; i++)
        within.over.terms[i].column -= part->first_column;
    return measure_count(&within, row);
}

double measure_share(const struct measure *measure, const struct tally *tally, const int64_t *row)
{
    int64_t total = measure_count(measure, tally->totals);
    return total ? (double)measure_count(measure, row) / (double)total : 0;
}

static double evaluate(const struct formula *formula, const int64_t *row)
{
    double sum = 0;
    for (uint32_t i = 0; i < formula->count; i++)
        sum += (double)row[formula->terms[i].column];
    return sum;
}

bool measure_quotient(const struct measure *measure, const int64_t *row, double *quotient)
{
    double divisor = evaluate(&measure->under, row);
    if (divisor <= 0)
        return false;
    *quotient = evaluate(&measure->over, row) / divisor;
    return true;
}
