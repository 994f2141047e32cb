/* gprof's text: a flat profile, a call graph or both, in GNU's, BSD's or VTune's layout.
 * Reports that follow each other in one file add up. */
#include "parsers/formats/gprof/reader.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/gprof/build.h"
#include "parsers/formats/gprof/headings.h"
#include "parsers/formats/gprof/report.h"

#include <math.h>

enum section {
    SECTION_TEXT,
    SECTION_FLAT,
    SECTION_GRAPH,
    SECTION_INDEX,
};

/* What is known of one report besides its rows. */
struct progress {
    bool has_flat, has_graph;
    bool graph_follows; /* Its title has been read. */
    double total;       /* As a granularity line states it, or 0. */
    double cumulative;  /* Of the last flat row. */
    double printed;     /* The sum of the flat rows' own times. */
    double percent;     /* The most that the flat rows' rounded shares can add up to. */
    bool flat_is_last;  /* Nothing has followed the flat rows. */
};

struct reader {
    struct reading *reading;
    struct gprof_report report;
    struct progress progress;
    enum section section;
    bool percent_above, row_above;
    bool no_time; /* The heading shows that nothing was sampled. */
    bool vtune;   /* Blank lines end the entries. */
    struct buffer unit;
    double period, period_above, total_above;

    /* The entry being read. Its callers come first, before it is known whom they call. */
    bool entry_is_open, past_primary;
    uint32_t first_arc;
    uint32_t primary; /* NO_ID if the entry is not a function's. */
};

static bool starts_with_percent(struct span line)
{
    return span_starts(span_trim_left(line), "%");
}

enum bid gprof_probe(struct span start)
{
    bool percent_above = false;
    struct gprof_row row;
    for (struct span line, unit; span_take_line(&start, &line);) {
        line = span_trim(line);
        if (span_is(line, "Flat profile:") || span_is(line, "call graph profile:") ||
            span_starts(line, "granularity: each sample hit") || gprof_vtune_heading(line) ||
            gprof_flat_heading(line, percent_above, &unit) || gprof_parse_primary(line, &row))
            return BID_CERTAIN;
        if (line.size)
            percent_above = starts_with_percent(line);
    }
    return BID_NONE;
}

/* Half of the last digit that gprof prints of a time. */
static const double time_rounding = 0.005;

/* gprof's shares stray from 100% by a little even when no row is missing. */
static bool flat_stops_early(const struct reader *reader)
{
    const double least_percent = 98;
    const struct progress *progress = &reader->progress;
    uint32_t rows = reader->report.flat.count;
    if (!progress->flat_is_last || (rows && !reader->report.flat.at[rows - 1].self.units))
        return false;
    if (progress->total > 0)
        return progress->cumulative < progress->total * least_percent / 100 - 2 * time_rounding;
    return rows && progress->percent < least_percent;
}

static bool graph_stops_early(const struct reader *reader)
{
    const struct progress *progress = &reader->progress;
    if (!progress->has_graph && !progress->graph_follows)
        return false;
    double most = 0;
    ARRAY_EACH (symbol, reader->report.symbols) {
        if (!symbol->in_graph && (symbol->awaits_entry || symbol->calls))
            return true;
        most += decimal_to_double(symbol->self) + time_rounding;
    }
    return reader->vtune || (!progress->has_flat && most < progress->total - time_rounding);
}

/* People trim the closing index, so its absence alone proves nothing. */
static void check_ending(struct reader *reader)
{
    if (reader->section == SECTION_INDEX)
        return;
    if (reader->entry_is_open)
        reading_cut_short(reader->reading, "the last entry of its call graph is not closed");
    else if (graph_stops_early(reader))
        reading_cut_short(reader->reading, "entries are missing from its call graph");
    else if (reader->progress.flat_is_last && !reader->report.flat.count && !reader->no_time)
        reading_cut_short(reader->reading, "its flat profile has a heading but no rows");
    else if (flat_stops_early(reader))
        reading_cut_short(reader->reading, "the rows of its flat profile do not reach 100%");
}

/* Thousands of rows of about one sample each, all rounded, can add up to a different total. */
static void note_rounding(const struct reader *reader)
{
    const double notable_share = 0.02;
    const struct progress *progress = &reader->progress;
    const struct input *input = reader->reading->input;
    double difference = fabs(progress->printed - progress->cumulative);
    if (!profile_partial(reader->reading->profile) &&
        difference > progress->cumulative * notable_share + 4 * time_rounding)
        diag_note(input->diag, input->name, 0,
                  "gprof rounds each row, so they add up to %.2f although it measured %.2f; "
                  "gmon.out with --binary gives exact figures",
                  progress->printed, progress->cumulative);
}

static bool declare_event(struct reader *reader)
{
    struct profile *profile = reader->reading->profile;
    struct span unit = reader->unit.size ? buffer_span(&reader->unit) : SPAN("seconds");
    if (!profile->events.count) {
        uint32_t id = build_event(profile, unit, EVENT_SAMPLED);
        profile->events.at[id].unit = profile->events.at[id].name;
        profile->events.at[id].period = reader->period;
        profile->inclusive_is_estimated = true;
    }
    const char *known = profile->events.at[0].name;
    return span_is(unit, known) ||
           reading_error(reader->reading,
                         "one report counts %s and another %.*s; put each in a file of its own",
                         known, SPAN_ARG(unit));
}

static void close_entry(struct reader *reader)
{
    reader->entry_is_open = reader->past_primary = false;
    reader->first_arc = reader->report.arcs.count;
}

static bool finish_report(struct reader *reader)
{
    gprof_report_join(&reader->report);
    check_ending(reader);
    note_rounding(reader);
    bool ok =
        declare_event(reader) && (gprof_report_build(&reader->report, reader->reading->profile) ||
                                  reading_error(reader->reading, OVERFLOW_CAUSE));
    gprof_report_free(&reader->report);
    reader->progress = (struct progress){0};
    close_entry(reader);
    return ok;
}

static bool enter_section(struct reader *reader, enum section section)
{
    struct progress *progress = &reader->progress;
    bool *seen = section == SECTION_FLAT ? &progress->has_flat : &progress->has_graph;
    if (*seen && !finish_report(reader))
        return false;
    *seen = true;
    reader->section = section;
    progress->flat_is_last = section == SECTION_FLAT;
    progress->total = reader->total_above;
    reader->total_above = 0;
    return true;
}

static void set_unit(struct reader *reader, struct span unit)
{
    reader->unit.size = 0;
    buffer_add(&reader->unit, unit);
}

static void read_flat_row(struct reader *reader, const struct gprof_row *row)
{
    const double percent_rounding = 0.005;
    struct progress *progress = &reader->progress;
    double cumulative = decimal_to_double(row->cumulative);
    double gap = cumulative - progress->cumulative - decimal_to_double(row->self);
    /* Some gprofs add up in single precision. */
    if (gap > 3 * time_rounding + cumulative * 1e-6)
        reading_cut_short(reader->reading, "its cumulative column shows that rows are missing");
    progress->cumulative = cumulative;
    progress->printed += decimal_to_double(row->self);
    progress->percent += decimal_to_double(row->percent) + percent_rounding;
    progress->flat_is_last = true;
    gprof_report_add_flat(&reader->report, row);
}

static bool read_primary(struct reader *reader, const struct gprof_row *row)
{
    struct gprof_report *report = &reader->report;
    if (reader->past_primary)
        return reading_error(reader->reading,
                             "the line of dashes above this entry is missing, so its callers "
                             "cannot be told from the callees of the entry before it");
    reader->past_primary = true;
    reader->primary = NO_ID;
    if (gprof_is_pseudonym(row->label.text))
        return true;
    reader->primary = gprof_report_symbol(report, &row->label);
    struct gprof_symbol *symbol = &report->symbols.at[reader->primary];
    if (symbol->in_graph)
        return reading_error(reader->reading, "the call graph has a second entry with this index");
    symbol->in_graph = true;
    symbol->self = symbol->inclusive = row->self;
    symbol->calls = row->calls;
    symbol->recursive_calls = row->recursive_calls;
    report->entry_count++;
    for (uint32_t i = reader->first_arc; i < report->arcs.count; i++)
        report->arcs.at[i].callee = reader->primary;
    return decimal_add(&symbol->inclusive, row->children) ||
           reading_error(reader->reading, OVERFLOW_CAUSE);
}

static bool read_relative(struct reader *reader, const struct gprof_row *row)
{
    if (gprof_is_pseudonym(row->label.text) || (reader->past_primary && reader->primary == NO_ID))
        return true;
    uint32_t relative = gprof_report_symbol(&reader->report, &row->label);
    struct gprof_arc arc = {
        .caller = relative, .callee = NO_ID, .count = row->calls, .time = row->self};
    if (reader->past_primary) {
        arc.caller = reader->primary;
        arc.callee = relative;
        arc.from_caller = true;
        reader->report.symbols.at[relative].awaits_entry |= row->label.has_entry && row->calls;
    }
    if (!decimal_add(&arc.time, row->children))
        return reading_error(reader->reading, OVERFLOW_CAUSE);
    ARRAY_PUSH(reader->report.arcs, arc);
    return true;
}

static bool open_entry(struct reader *reader)
{
    if (reader->section != SECTION_GRAPH && !enter_section(reader, SECTION_GRAPH))
        return false;
    reader->entry_is_open = true;
    return true;
}

/* A line that is no row, where a row should be. */
static bool read_stray(struct reader *reader, struct span line)
{
    struct decimal time;
    struct span rest = line;
    if (gprof_parse_time(span_take_word(&rest), &time) || span_starts(line, "[") ||
        (reader->reading->input->unterminated && is_digit(*line.at)))
        return reading_bad_line(reader->reading, "this row of gprof's table is malformed");
    if (!reading_is_prompt(line) && !reader->reading->input->unterminated)
        reading_skip(reader->reading, "it is not a row of gprof's table");
    return true;
}

/* Headings, explanations, and whatever else stands around the tables. */
static bool read_text(struct reader *reader, struct span line, bool in_table)
{
    struct gprof_granularity granularity;
    struct span unit;
    if (gprof_flat_heading(line, reader->percent_above, &unit)) {
        if (!enter_section(reader, SECTION_FLAT))
            return false;
        set_unit(reader, unit);
        reader->no_time = span_contains(line, " Ts/");
        if (reader->period_above > 0)
            reader->period = reader->period_above;
    } else if (gprof_granularity(line, &granularity)) {
        reader->total_above = granularity.total;
        if (!reader->unit.size)
            set_unit(reader, granularity.unit);
        if (reader->period <= 0)
            reader->period = granularity.period;
    } else if (gprof_vtune_heading(line)) {
        reader->vtune = true;
        return enter_section(reader, SECTION_GRAPH);
    } else if (span_starts(line, "Call graph")) {
        reader->progress.graph_follows = true;
    } else if (span_is(line, "Index by function name")) {
        reader->section = SECTION_INDEX;
    } else if (in_table) {
        return read_stray(reader, line);
    } else if (reader->section == SECTION_FLAT && !reader->report.flat.count) {
        buffer_add(&reader->unit, gprof_multiple(line));
    } else {
        reader->progress.flat_is_last = false;
        if (gprof_period(line) > 0)
            reader->period_above = gprof_period(line);
    }
    return true;
}

/* Prose can end in "[1]" too, so only VTune's rows may go without figures. */
static bool is_relative(const struct reader *reader, struct span line, struct gprof_row *row)
{
    return gprof_parse_relative(line, row) && (row->has_times || is_digit(*line.at) ||
                                               (reader->vtune && reader->section == SECTION_GRAPH));
}

static bool is_index_line(const struct reader *reader, struct span line)
{
    uint64_t index;
    struct decimal percent;
    if (!reader->progress.has_graph || reader->entry_is_open ||
        !gprof_parse_index(span_take_word(&line), &index))
        return false;
    struct span name = span_take_word(&line);
    return name.size && !decimal_parse(name, &percent);
}

static bool read_line(struct reader *reader, struct span line)
{
    bool in_table = reader->row_above || reader->entry_is_open ||
                    (reader->section == SECTION_FLAT && !reader->report.flat.count && line.size &&
                     is_digit(*line.at));
    struct gprof_row row;
    reader->row_above = false;
    if (!line.size ? reader->vtune : span_starts(line, "---")) {
        close_entry(reader);
    } else if (!line.size) {
        return true;
    } else if (reader->section == SECTION_FLAT && gprof_parse_flat(line, &row)) {
        reader->row_above = true;
        read_flat_row(reader, &row);
    } else if (gprof_parse_primary(line, &row)) {
        return open_entry(reader) && read_primary(reader, &row);
    } else if (is_index_line(reader, line)) {
        reader->section = SECTION_INDEX;
        gprof_report_add_files(&reader->report, line);
    } else if (is_relative(reader, line, &row)) {
        return open_entry(reader) && read_relative(reader, &row);
    } else if (!gprof_is_pseudonym(line)) {
        return read_text(reader, line, in_table);
    }
    return true;
}

static bool finish(struct reader *reader)
{
    if (!reader->progress.has_flat && !reader->progress.has_graph &&
        reader->section != SECTION_INDEX)
        return reading_error(reader->reading,
                             "found neither a flat profile nor a call graph; if the file was cut "
                             "short, run gprof again");
    return finish_report(reader);
}

bool gprof_read(struct reading *reading)
{
    struct reader reader = {.reading = reading};
    bool ok = true;
    for (struct span line; ok && input_line(reading->input, &line);) {
        line = span_trim(line);
        ok = read_line(&reader, line);
        if (line.size)
            reader.percent_above = starts_with_percent(line);
    }
    ok = ok && !reading->input->failed && finish(&reader);
    gprof_report_free(&reader.report);
    buffer_free(&reader.unit);
    return ok;
}
