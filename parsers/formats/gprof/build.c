/* Turns the symbols and arcs of a report into the model's. */
#include "parsers/formats/gprof/build.h"

#include "parsers/model/builder.h"

enum {
    TIME = 0, /* The only event. */
};

struct built {
    uint32_t function, location;
    int64_t calls_in;
    struct decimal time_out;
};

struct building {
    const struct gprof_report *report;
    struct profile *profile;
    struct built *symbols;
    bool by_line; /* The report was made with -l. */
    /* With -l, gprof passes up only the time of a function's first line, which misleads. */
    bool has_inclusive;
};

static struct gprof_place place_of(const struct gprof_report *report,
                                   const struct gprof_symbol *symbol)
{
    return gprof_place_of(report->labels.texts.at[symbol->label]);
}

/* "f (a.c:3)" is a line of f to an old gprof's -l, and the start of f to --inline-file-names.
 * Only the first can give one function two lines. */
static bool is_by_line(const struct gprof_report *report)
{
    struct strings functions = {0};
    struct id_list lines = {0};
    bool by_line = false;
    for (uint32_t id = 0; id < report->symbols.count && !by_line; id++) {
        struct gprof_place place = place_of(report, &report->symbols.at[id]);
        if (!place.line)
            continue;
        uint32_t known = strings_id(&functions, span_between(place.name.at, span_end(place.file)));
        if (known >= lines.count)
            ARRAY_PUSH(lines, place.line);
        by_line = place.has_address || lines.at[known] != place.line;
    }
    strings_free(&functions);
    free(lines.at);
    return by_line;
}

static void build_places(struct building *building)
{
    const struct gprof_report *report = building->report;
    struct profile *profile = building->profile;
    uint32_t *bearers = memory_zeroed(report->labels.texts.count, sizeof *bearers);
    /* By function. Each symbol adds at most two: the first of its name, and its own twin. */
    uint32_t *twins =
        memory_zeroed(profile->functions.count + (size_t)2 * report->symbols.count, sizeof *twins);
    ARRAY_EACH (symbol, report->symbols)
        bearers[symbol->label]++;
    for (uint32_t id = 0; id < report->symbols.count; id++) {
        const struct gprof_symbol *symbol = &report->symbols.at[id];
        struct gprof_place place = place_of(report, symbol);
        if (bearers[symbol->label] > 1 && !place.file.size && symbol->file != NO_ID)
            place.file = report->labels.texts.at[symbol->file];
        struct function function = {.name = build_text(profile, place.name),
                                    .file = build_file(profile, place.file),
                                    .line = place.line};
        if (!building->by_line)
            function.twin = twins[build_function_from(profile, function)]++;
        struct location location = {.function = build_function_from(profile, function),
                                    .file = function.file,
                                    .line = building->by_line ? place.line : 0};
        building->symbols[id].function = location.function;
        building->symbols[id].location = build_location(profile, location);
    }
    free(twins);
    free(bearers);
}

static bool build_arcs(struct building *building)
{
    ARRAY_EACH (row, building->report->arcs) {
        if (row->callee == NO_ID ||
            (row->from_caller && building->report->symbols.at[row->callee].in_graph))
            continue;
        struct built *caller = &building->symbols[row->caller];
        struct built *callee = &building->symbols[row->callee];
        struct arc arc = {.site = caller->location,
                          .callee = callee->function,
                          .reenters = caller->function == callee->function,
                          .count = row->count};
        int64_t time = 0;
        if (!build_count(building->profile, TIME, row->time, &time) ||
            !build_arc(building->profile, arc, building->has_inclusive ? &time : NULL) ||
            !decimal_add(&caller->time_out, row->time))
            return false;
        callee->calls_in += row->count;
    }
    return true;
}

static bool build_symbol(struct building *building, uint32_t id)
{
    const struct gprof_symbol *symbol = &building->report->symbols.at[id];
    const struct built *built = &building->symbols[id];
    struct profile *profile = building->profile;
    int64_t self, calls, inclusive;
    if (!build_count(profile, TIME, symbol->self, &self) ||
        !build_self(profile, built->location, &self) ||
        __builtin_add_overflow(symbol->calls, symbol->recursive_calls, &calls))
        return false;
    struct arc unexplained = {.callee = built->function, .count = calls - built->calls_in};
    if (unexplained.count > 0 && !build_arc(profile, unexplained, NULL))
        return false;
    if (!building->has_inclusive)
        return true;
    struct decimal stated = symbol->in_graph ? symbol->inclusive : built->time_out;
    return (symbol->in_graph || decimal_add(&stated, symbol->self)) &&
           build_count(profile, TIME, stated, &inclusive) &&
           build_stated_inclusive(profile, built->function, &inclusive);
}

bool gprof_report_build(const struct gprof_report *report, struct profile *profile)
{
    struct building building = {
        .report = report,
        .profile = profile,
        .symbols = memory_zeroed(report->symbols.count, sizeof *building.symbols),
        .by_line = is_by_line(report),
    };
    building.has_inclusive = report->entry_count && !building.by_line;
    build_places(&building);
    bool ok = build_arcs(&building);
    for (uint32_t id = 0; ok && id < report->symbols.count; id++)
        ok = build_symbol(&building, id);
    free(building.symbols);
    return ok;
}
