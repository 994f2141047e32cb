#include "parsers/formats/valgrind/header.h"

#include "parsers/formats/valgrind/events.h"
#include "parsers/model/labels.h"

#include <inttypes.h>

static const struct layout lines_only = {.count = 1, .address = MOST_COORDINATES, .line = 0};

static const struct writer_habits {
    const char *creator; /* How its "creator:" line starts. */
    const char *closing; /* The key that it writes once in every part. */
    const char *if_absent;
} habits[] = {
    [WRITER_CALLGRIND] = {"callgrind-", "totals", "its closing 'totals:' line is missing"},
    [WRITER_CACHEGRIND] = {NULL, "summary", "its closing 'summary:' line is missing"},
    [WRITER_XDEBUG] = {"xdebug", "summary", "Xdebug's 'summary:' line is missing"},
    [WRITER_YAPPI] = {"yappi", NULL, NULL},
    [WRITER_LINELIGHT] = {"linelight", "totals", "its closing 'totals:' line is missing"},
};

bool header_report_scan(struct reading *reading, enum scan result, const char *expected)
{
    static const char *const causes[] = {
        [SCAN_OVERFLOW] = "a number or a sum overflows a signed 64-bit count",
        [SCAN_SURPLUS] = "the line has more counts than the 'events:' line has events",
        [SCAN_OUT_OF_RANGE] = "the line number is below 0 or above 4294967295",
    };
    return reading_bad_line(reading, result == SCAN_MALFORMED ? expected : causes[result]);
}

static bool is_cachegrind(const struct header *header)
{
    return header->writer == WRITER_CACHEGRIND;
}

void header_start(struct header *header, struct reading *reading)
{
    *header = (struct header){.reading = reading, .layout = lines_only};
    if (reading->profile->producer == producer_named("cachegrind"))
        header->writer = WRITER_CACHEGRIND;
}

void header_free(struct header *header)
{
    buffer_free(&header->command);
    buffer_free(&header->legends);
}

bool header_awaits_closing(const struct header *header)
{
    return habits[header->writer].closing && !header->rewritten && !header->part.closed;
}

static void check_sums(struct header *header)
{
    const struct input *input = header->reading->input;
    struct profile *profile = header->reading->profile;
    const struct dump *part = &header->part;
    for (uint32_t i = 0; i < profile->events.count; i++) {
        int64_t sum = profile->events.at[i].total - part->totals_before[i];
        if (sum == part->checksum[i])
            continue;
        if (input->unterminated && input->line == part->checksum_line) {
            reading_cut_short(header->reading, "its last line is unfinished, or lines are missing");
            return;
        }
        diag_warning(input->diag, input->name, part->checksum_line,
                     "this line gives %" PRId64 " for %s, but the costs add up to %" PRId64
                     "; the file was damaged or edited, so the figures may be partial",
                     part->checksum[i], profile->events.at[i].name, sum);
        build_partial(profile, "its costs do not add up to the totals that it states");
        return;
    }
}

static void end_part(struct header *header)
{
    if (header->part.checksum_line)
        check_sums(header);
    if (header_awaits_closing(header))
        reading_cut_short(header->reading, habits[header->writer].if_absent);
}

static void next_part(struct header *header)
{
    /* Xdebug appends the next request's run even if the last one never reached its summary. */
    if (header->writer != WRITER_XDEBUG)
        end_part(header);
    header->part = (struct dump){0};
    const struct profile *profile = header->reading->profile;
    for (uint32_t i = 0; i < profile->events.count; i++)
        header->part.totals_before[i] = profile->events.at[i].total;
}

/* version: 1 */
static bool read_version(struct header *header, struct span value)
{
    /* Early Xdebug names no creator, but is alone in giving this version. */
    if (span_is(value, "0.9.6") && !header->has_creator && !is_cachegrind(header))
        header->writer = WRITER_XDEBUG;
    return true;
}

/* creator: callgrind-3.19.0 */
static bool read_creator(struct header *header, struct span value)
{
    build_fact(header->reading->profile, 0, SPAN(FACT_CREATOR), value);
    if (is_cachegrind(header))
        return true;
    header->has_creator = true;
    header->writer = WRITER_OTHER;
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (habits[i].creator && span_starts(value, habits[i].creator))
            header->writer = (enum writer)i;
    return true;
}

/* cmd: ./tally -e start
 * A newline in an argument is written as it is, so the lines that follow may continue this one. */
static bool read_command(struct header *header, struct span value)
{
    header->in_command = true;
    header->command.size = 0;
    buffer_add(&header->command, value);
    return true;
}

static void end_command(struct header *header)
{
    if (header->in_command)
        build_fact(header->reading->profile, 0, SPAN(FACT_COMMAND),
                   span_trim(buffer_span(&header->command)));
    header->in_command = false;
}

/* desc: D1 cache:         32768 B, 64 B, 8-way associative */
static bool read_description(struct header *header, struct span value)
{
    struct span key = span_trim(span_take_field(&value, ':'));
    /* These describe the file, not the run. */
    if (!span_is(key, "Timerange") && !span_is(key, "Trigger") && !span_is(key, "Scale"))
        build_fact(header->reading->profile, 0, key, span_trim(value));
    return true;
}

/* positions: instr line */
static bool read_positions(struct header *header, struct span value)
{
    struct layout layout = {.address = MOST_COORDINATES, .line = MOST_COORDINATES};
    for (struct span word; (word = span_take_word(&value)).size; layout.count++) {
        bool address = span_is(word, "instr") || span_is(word, "addr");
        bool line = span_is(word, "line");
        if (layout.count == MOST_COORDINATES || !(address || line || span_is(word, "bb")))
            return reading_bad_line(header->reading,
                                    "expected 'instr', 'bb' or 'line' after 'positions:'");
        layout.address = address ? layout.count : layout.address;
        layout.line = line ? layout.count : layout.line;
    }
    if (!layout.count)
        return reading_bad_line(header->reading,
                                "the costs have no positions; record with --dump-line=yes");
    header->layout = layout;
    return true;
}

/* event: sysTime : sysTime (elapsed ms) */
static bool read_legend(struct header *header, struct span value)
{
    if (!header->reading->profile->events.count)
        buffer_printf(&header->legends, "%.*s\n", SPAN_ARG(value));
    return true;
}

/* Some writers name no creator, and are known by their only event. */
static void learn_from_event(struct header *header, struct event *event)
{
    struct span name = span_of(event->name);
    bool unnamed = header->writer == WRITER_OTHER && !header->has_creator;
    if (unnamed && header->layout.count == 2 && span_ends(name, ")")) {
        /* "positions: instr line", then "events: cpu(ms)". */
        header->writer = WRITER_PPROF;
        event->kind = EVENT_SAMPLED;
    } else if (unnamed && span_is(name, "Hits")) {
        header->writer = WRITER_GPERFTOOLS;
    } else if (header->writer == WRITER_YAPPI && span_is(name, "Ticks")) {
        event->unit = build_text(header->reading->profile, SPAN("us"));
    }
}

/* events: Ir Dr Dw */
static bool read_events(struct header *header, struct span value)
{
    struct profile *profile = header->reading->profile;
    header->part.has_events = true;
    if (profile->events.count)
        return events_check_same(header->reading, value);
    if (!events_declare(header->reading, value, buffer_span(&header->legends)))
        return false;
    if (profile->events.count == 1)
        learn_from_event(header, profile->events.at);
    return true;
}

/* totals: 46467432 4556694 */
static bool read_checksum(struct header *header, struct span value)
{
    struct dump *part = &header->part;
    uint32_t width = header->reading->profile->events.count;
    if (!width)
        return true;
    memset(part->checksum, 0, sizeof part->checksum);
    /* The scan starts at a blank, which the writer may have left out. */
    struct buffer counts = {0};
    buffer_printf(&counts, " %.*s\n", SPAN_ARG(value));
    const char *at = counts.at;
    enum scan result = scan_counts(&at, part->checksum, width);
    buffer_free(&counts);
    part->checksum_line = result ? 0 : header->reading->input->line;
    return !result ||
           header_report_scan(header->reading, result, "expected a whole number for each event");
}

/* Only cachegrind's summary is the sum of its costs. */
static bool read_summary(struct header *header, struct span value)
{
    return !is_cachegrind(header) || read_checksum(header, value);
}

static uint32_t id_from(struct span value)
{
    uint64_t id;
    return span_to_unsigned(value, &id) && id <= UINT32_MAX ? (uint32_t)id : 0;
}

static bool read_pid(struct header *header, struct span value)
{
    header->thread.pid = id_from(value);
    return true;
}

/* Either all costs are labelled, or none. */
static bool read_thread(struct header *header, struct span value)
{
    const struct profile *profile = header->reading->profile;
    if (profile->labelling.wanted && id_from(value) && (header->thread.tid || !profile->self.rows))
        header->thread.tid = id_from(value);
    header->thread.time = LABELS_NO_TIME;
    return true;
}

static const struct key {
    const char *name;
    bool (*read)(struct header *header, struct span value);
    bool opens; /* After a part's costs, it starts the next part. */
} keys[] = {
    {"version", read_version, true},
    {"creator", read_creator, true},
    {"pid", read_pid, true},
    {"thread", read_thread, true},
    {"part", NULL, true},
    {"cmd", read_command, true},
    {"desc", read_description, true},
    {"positions", read_positions, true},
    {"event", read_legend, true},
    {"events", read_events, true},
    {"summary", read_summary, false},
    {"totals", read_checksum, false},
};

static const struct key *take_key(struct span *line)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct span rest = *line;
        if (span_take(&rest, keys[i].name) && span_take(&rest, ":")) {
            *line = span_trim(rest);
            return &keys[i];
        }
    }
    return NULL;
}

static bool continues_command(const struct header *header, struct span line)
{
    if (!header->in_command)
        return false;
    if (is_cachegrind(header))
        return !span_starts(line, "events:") && !span_starts(line, "desc:");
    return (header->writer == WRITER_CALLGRIND || !header->reading->profile->events.count) &&
           !take_key(&line);
}

/* ==== NEW PROFILING FILE ============================================== */
static bool is_divider(struct span line)
{
    return span_starts(line, "====");
}

bool header_claims(const struct header *header, struct span line)
{
    return continues_command(header, line) || is_divider(line) || take_key(&line);
}

bool header_read(struct header *header, struct span line)
{
    if (continues_command(header, line)) {
        buffer_printf(&header->command, " %.*s", SPAN_ARG(line));
        return true;
    }
    end_command(header);
    const struct key *key = take_key(&line);
    struct dump *part = &header->part;
    if ((!key || key->opens) && (part->has_body || (part->closed && part->has_events)))
        next_part(header);
    if (!key)
        return true;
    const char *closing = habits[header->writer].closing;
    if (closing && strcmp(key->name, closing) == 0)
        part->closed = true;
    return !key->read || key->read(header, line);
}

bool header_finish(struct header *header)
{
    end_command(header);
    if (!header->reading->profile->events.count)
        return reading_error(header->reading,
                             "the file ends before its 'events:' line; was it cut short?");
    end_part(header);
    return true;
}
