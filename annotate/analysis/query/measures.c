#include "annotate/analysis/query/measures.h"

#include "parsers/base/buffer.h"
#include "parsers/text/nearest.h"

static const struct known_event {
    const char *name, *meaning;
    int64_t penalty;
} known_events[] = {
    {"Ir", "instructions executed", 0},
    {"Dr", "data reads", 0},
    {"Dw", "data writes", 0},
    {"I1mr", "I1 instruction misses", 10},
    {"D1mr", "D1 read misses", 10},
    {"D1mw", "D1 write misses", 10},
    {"ILmr", "LL instruction misses", 100},
    {"DLmr", "LL read misses", 100},
    {"DLmw", "LL write misses", 100},
    {"I2mr", "L2 instruction misses", 100},
    {"D2mr", "L2 read misses", 100},
    {"D2mw", "L2 write misses", 100},
    {"Bc", "conditional branches", 0},
    {"Bcm", "mispredicted conditional branches", 10},
    {"Bi", "indirect branches", 0},
    {"Bim", "mispredicted indirect branches", 10},
};

/* Each side is a list of events, all of which must be there. */
static const struct quotient {
    const char *name, *meaning;
    enum measure_kind kind;
    const char *over, *under;
} quotients[] = {
    {"D1miss%", "D1 misses per data access", MEASURE_PERCENT, "D1mr D1mw", "Dr Dw"},
    {"LLmiss%", "LL misses per data access", MEASURE_PERCENT, "DLmr DLmw", "Dr Dw"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, "Bcm Bim", "Bc Bi"},
    {"IPC", "instructions per cycle", MEASURE_RATIO, "instructions", "cycles"},
    {"D1miss%", "D1 misses per load", MEASURE_PERCENT, "L1-dcache-load-misses", "L1-dcache-loads"},
    {"LLmiss%", "misses per cache reference", MEASURE_PERCENT, "cache-misses", "cache-references"},
    {"mispred%", "mispredictions per branch", MEASURE_PERCENT, "branch-misses", "branches"},
};

static const struct known_event *find_known(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (strcmp(name, known_events[i].name) == 0)
            return &known_events[i];
    return NULL;
}

int64_t miss_penalty(const char *event)
{
    const struct known_event *known = find_known(event);
    return known ? known->penalty : 0;
}

struct span perf_event_base(const char *name)
{
    struct span rest = span_of(name);
    struct span base = span_take_field(&rest, '/');
    if (span_starts(base, "cpu") && span_contains(rest, "/"))
        base = span_take_field(&rest, '/');
    base = span_take_field(&base, ':');
    if (span_is(base, "cpu-cycles"))
        return SPAN("cycles");
    return span_is(base, "branch-instructions") ? SPAN("branches") : base;
}

/* NO_ID unless exactly one event fits, as a hybrid machine's two would give a mixed ratio. */
static uint32_t column_like(const struct part *part, struct span name)
{
    uint32_t found = NO_ID;
    for (uint32_t i = 0; i < part->profile->events.count; i++) {
        const struct event *event = &part->profile->events.at[i];
        if (event->hidden || event->scale || !span_equal(perf_event_base(event->name), name))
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

static void add_quotients(struct measures *measures, const struct part *part)
{
    for (size_t i = 0; i < COUNT_OF(quotients); i++) {
        struct measure measure = {
            .name = quotients[i].name,
            .unit = "",
            .meaning = quotients[i].meaning,
            .tool = tool_name(part->profile->tool),
            .kind = quotients[i].kind,
        };
        if (parse_formula(part, quotients[i].over, &measure.over) &&
            parse_formula(part, quotients[i].under, &measure.under)) {
            measure.column = measure.over.terms[0].column;
            ARRAY_PUSH(measures->all, measure);
        }
    }
}

static void add_estimated_cycles(struct measures *measures, const struct part *part)
{
    struct measure measure = {
        .name = "CEst",
        .unit = "",
        .meaning = "estimated cycles",
        .tool = tool_name(part->profile->tool),
        .kind = MEASURE_SUM,
    };
    if (!parse_formula(part, "Ir", &measure.over))
        return;
    measure.column = measure.over.terms[0].column;
    double size = (double)measures->tally->columns.at[measure.column].event->magnitude;
    for (size_t i = 0; i < COUNT_OF(known_events); i++) {
        struct term term = {column_like(part, span_of(known_events[i].name)),
                            known_events[i].penalty};
        if (!term.weight || term.column == NO_ID ||
            measure.over.count == COUNT_OF(measure.over.terms))
            continue;
        measure.over.terms[measure.over.count++] = term;
        size +=
            (double)term.weight * (double)measures->tally->columns.at[term.column].event->magnitude;
    }
    if (measure.over.count > 1 && size < 9e18)
        ARRAY_PUSH(measures->all, measure);
}

struct measures measures_of(const struct tally *tally)
{
    struct measures measures = {.tally = tally};
    ARRAY_EACH (part, tally->parts) {
        for (uint32_t i = 0; i < part->profile->events.count; i++) {
            const struct event *event = &part->profile->events.at[i];
            const struct known_event *known = find_known(event->name);
            struct measure measure = {
                .name = event->name,
                .unit = event->unit,
                .meaning = known ? known->meaning : "",
                .tool = tool_name(part->profile->tool),
                .kind = MEASURE_EVENT,
                .column = part->first_column + i,
                .scale = event->scale,
            };
            if (!event->hidden)
                ARRAY_PUSH(measures.all, measure);
        }
        add_estimated_cycles(&measures, part);
        add_quotients(&measures, part);
    }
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
    if (found)
        return found;
    struct arena arena = {0};
    struct buffer names = {0};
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
    buffer_free(&names);
    arena_free(&arena);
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
