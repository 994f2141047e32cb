#include "parsers/formats/timings/gpu.h"

#include "parsers/formats/timings/output.h"
#include "parsers/formats/timings/phrases.h"
#include "parsers/text/csv.h"

enum {
    MOST_COLUMNS = 16
};

enum role {
    ROLE_UNUSED,
    ROLE_PERCENT,
    ROLE_TOTAL,
    ROLE_CALLS,
    ROLE_MEAN,
    ROLE_MEDIAN,
    ROLE_STDDEV,
    ROLE_NAME,
    ROLE_COUNT,
};

/* A longer name comes before one that starts it. Tables with other headings, such as "Num Calls"
 * and "Range", are of the host's calls and of annotations. */
static const struct {
    const char *name;
    enum role role;
} headings[] = {
    {"Time(%)", ROLE_PERCENT}, {"Time (%)", ROLE_PERCENT}, {"Total Time", ROLE_TOTAL},
    {"Time", ROLE_TOTAL},      {"Calls", ROLE_CALLS},      {"Instances", ROLE_CALLS},
    {"Count", ROLE_CALLS},     {"Operations", ROLE_CALLS}, {"Avg Size", ROLE_UNUSED},
    {"Min Size", ROLE_UNUSED}, {"Max Size", ROLE_UNUSED},  {"Total Size", ROLE_UNUSED},
    {"Average", ROLE_MEAN},    {"Avg", ROLE_MEAN},         {"Med", ROLE_MEDIAN},
    {"StdDev", ROLE_STDDEV},   {"Minimum", ROLE_UNUSED},   {"Maximum", ROLE_UNUSED},
    {"Min", ROLE_UNUSED},      {"Max", ROLE_UNUSED},       {"Name", ROLE_NAME},
    {"Operation", ROLE_NAME},
};

struct report {
    struct timings_reader *reader;
    bool on_host;   /* A title says that the next table is of calls to CUDA. */
    bool in_ranges; /* nvprof repeats the kernels under each of NVTX's ranges. */

    bool in_table, is_wanted, has_type, of_migrations;
    bool lacks_kernels; /* nsys counts those as instances, and other events as it does copies. */
    char separator;     /* Or 0 for blanks. */
    enum role roles[MOST_COLUMNS];
    size_t count;
    double unit_ms[ROLE_COUNT];
    struct strings names;
    double kernels_ms, copies_ms;
};

/* Of one table, and of the migrations of unified memory that nvprof lists after it. */
static void add_totals(struct report *report)
{
    if (report->kernels_ms > 0)
        timings_add(report->reader, SPAN(TIMING_ALL_KERNELS), TIMING_CLOCK_WALL,
                    (struct duration){.amount = report->kernels_ms});
    if (report->copies_ms > 0)
        timings_add(report->reader, SPAN(TIMING_ALL_COPIES), TIMING_CLOCK_WALL,
                    (struct duration){.amount = report->copies_ms});
    report->kernels_ms = report->copies_ms = 0;
}

static struct span skip_separators(struct span text)
{
    while (text.size && strchr(" \t,;|\"", *text.at))
        text = span_from(text, 1);
    return text;
}

/*  Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 * Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name */
static bool read_heading(struct report *report, struct span line)
{
    struct span rest = skip_separators(line);
    bool has_type = span_take(&rest, "Type");
    rest = skip_separators(rest);
    bool of_migrations = span_starts(rest, "Count") && span_contains(rest, "Total Time");
    if (!of_migrations && !span_starts(rest, "Time(%)") && !span_starts(rest, "Time (%)"))
        return false;
    if (!of_migrations && !report->on_host && !report->in_ranges)
        add_totals(report);
    strings_free(&report->names);
    memset(report->unit_ms, 0, sizeof report->unit_ms);
    report->count = 0;
    report->separator = 0;
    report->is_wanted = false;
    report->in_table = true;
    report->has_type = has_type;
    report->lacks_kernels = span_contains(line, "Count") || span_contains(line, "Operations");
    report->of_migrations = of_migrations;
    for (const char *separator = ",;|\t"; *separator; separator++)
        if (span_find_last(line, *separator) != SPAN_NOT_FOUND)
            report->separator = *separator;
    for (; rest.size && report->count < MOST_COLUMNS; rest = skip_separators(rest)) {
        size_t i = 0;
        while (i < COUNT_OF(headings) && !span_take(&rest, headings[i].name))
            i++;
        if (i == COUNT_OF(headings))
            return true;
        enum role role = report->roles[report->count++] = headings[i].role;
        if (span_take(&rest, " ("))
            report->unit_ms[role] = unit_length(span_take_field(&rest, ')'));
    }
    /* The first releases of nsys name no unit, and mean nanoseconds. */
    if (span_contains(line, "Total Time") && report->unit_ms[ROLE_TOTAL] == 0)
        report->unit_ms[ROLE_TOTAL] = 1e-6;
    report->is_wanted = !report->in_ranges && !report->on_host;
    return true;
}

static struct span take_cell(const struct report *report, struct span *line, enum role role)
{
    if (!report->separator)
        return role == ROLE_NAME ? span_trim(*line) : span_take_word(line);
    struct span cell = csv_take_cell(line, report->separator);
    return span_trim(csv_plain(cell, report->separator, &report->reader->arena));
}

/* Figures follow the locale, whose mark the row's percentage shows. */
static bool read_figure(const struct report *report, const struct span *cells, enum role role,
                        struct duration *figure)
{
    struct span cell = cells[role];
    if (!duration_take(&cell, span_contains(cells[ROLE_PERCENT], ",") ? ',' : '.', figure))
        return false;
    double unit_ms = report->unit_ms[report->unit_ms[role] > 0 ? role : ROLE_TOTAL];
    if (role != ROLE_CALLS && !figure->has_unit && unit_ms > 0)
        duration_give_unit(figure, unit_ms);
    return !cell.size && figure->has_unit == (role != ROLE_CALLS);
}

static bool add_row(struct report *report, const struct span *cells)
{
    struct timings_reader *reader = report->reader;
    struct duration figures[ROLE_NAME] = {0};
    for (enum role role = ROLE_TOTAL; role < ROLE_NAME; role++)
        if ((cells[role].at || role <= ROLE_CALLS) &&
            !read_figure(report, cells, role, &figures[role]))
            return false;
    struct span name = cells[ROLE_NAME];
    double calls = figures[ROLE_CALLS].amount, total_ms = figures[ROLE_TOTAL].amount;
    if (!name.size || calls < 1)
        return false;
    if (report->of_migrations)
        name = span_of(arena_printf(
            &reader->arena, TIMING_GPU_OPERATION "Unified Memory memcpy %.*s]", SPAN_ARG(name)));
    bool is_kernel = !span_starts(name, TIMING_GPU_OPERATION);
    if (is_kernel && report->lacks_kernels)
        return true;
    if (is_kernel)
        report->kernels_ms += total_ms;
    else if (span_contains(name, "memcpy"))
        report->copies_ms += total_ms;
    /* nsys cuts long names short, and so may give two kernels the same. */
    if (strings_find(&report->names, name) != NO_ID)
        name = span_of(arena_printf(&reader->arena, "%.*s (row %u)", SPAN_ARG(name),
                                    report->names.texts.count + 1));
    strings_id(&report->names, name);
    if (!cells[ROLE_MEAN].at)
        figures[ROLE_MEAN].amount = total_ms / calls;
    struct timing *mean = &timings_add(reader, name, TIMING_CLOCK_WALL, figures[ROLE_MEAN])->timing;
    mean->runs = (uint32_t)MIN(calls, TIMING_UNCOUNTED);
    mean->stddev_ms = figures[ROLE_STDDEV].amount;
    if (cells[ROLE_MEDIAN].at && calls > 1)
        timings_add(reader, name, TIMING_CLOCK_WALL, figures[ROLE_MEDIAN])->timing.runs =
            TIMING_MEDIAN;
    return true;
}

/*  GPU activities:   80.00%  40.000ms     1  40.000ms  40.000ms  40.000ms  grind(float*, int)
 * ,%,ms,,ms,ms,ms,       gives the units of nvprof's CSV. */
static bool read_row(struct report *report, struct span line)
{
    struct span type = SPAN(""), cells[ROLE_COUNT] = {0};
    if (report->separator == '|')
        span_take(&line, "|");
    if (report->has_type && report->separator)
        type = take_cell(report, &line, ROLE_UNUSED);
    else if (report->has_type && span_find(line, ":") < span_find(line, "%"))
        type = span_take_field(&line, ':');
    size_t figures = 0;
    for (size_t i = 0; i < report->count; i++) {
        struct span cell = cells[report->roles[i]] = take_cell(report, &line, report->roles[i]);
        figures += cell.size && is_digit(*cell.at);
    }
    struct span first = cells[report->roles[0]];
    if (span_is(first, "%")) {
        for (enum role role = ROLE_TOTAL; role < ROLE_NAME; role++)
            report->unit_ms[role] = unit_length(cells[role]);
        return true;
    }
    /* A damaged row is still a row, unlike the program's own "3 runs in 5 ms". */
    if (figures < 4 && !(first.size && is_digit(*first.at) && phrase_has_digit(cells[ROLE_TOTAL])))
        return false;
    if (type.size)
        report->is_wanted = !report->in_ranges && span_is(type, "GPU activities");
    if (report->is_wanted && (!report->of_migrations || span_contains(cells[ROLE_NAME], " To ")) &&
        !add_row(report, cells))
        report->reader->failed = !timings_error(
            report->reader, "this row does not fit its headings; was it cut short or wrapped?");
    return true;
}

static bool claim_line(void *context, struct span line)
{
    struct report *report = context;
    line = span_trim(line);
    if (!line.size || span_contains(line, "-----") || read_heading(report, line) ||
        (report->in_table && read_row(report, line)))
        return true;
    report->in_table = false;
    report->on_host = span_contains(line, "API calls:") || span_contains(line, "API Statistics");
    if (span_ends(line, " result:"))
        report->in_ranges = span_contains(line, "NVTX");
    return span_starts(line, "==") && line.size > 2 && is_digit(line.at[2]);
}

bool gpu_read(struct timings_reader *reader)
{
    struct report report = {.reader = reader};
    bool ok = output_read_times(reader, claim_line, &report);
    add_totals(&report);
    strings_free(&report.names);
    return ok;
}
