/* The output of `perf stat`: text, -x or -j, amid whatever the program itself printed. */
#include "parsers/formats/perf_stat/reader.h"

#include "parsers/formats/perf_stat/run.h"
#include "parsers/text/numerals.h"

#define HEADING "Performance counter stats for "
#define ELAPSED " seconds time elapsed"
/* simpleperf, on Android, prints the same counts between lines of its own. */
#define SIMPLE_HEADING "Performance counter statistics:"
#define SIMPLE_ELAPSED "Total test time:"
#define STARTED "# started on "
#define SEPARATORS ",;\t|: "

enum block {
    BLOCK_NONE,
    BLOCK_COMMAND, /* The heading goes on, as an argument holds a line end. */
    BLOCK_COUNTS,
    BLOCK_TIMES, /* The elapsed time was read. */
    BLOCK_AFTER_USER,
};

struct stat_reader {
    struct reading *reading;
    struct stat_run run;
    struct stat_run intervals; /* The run before, held back in case this one is its summary. */
    enum block block;
    bool headless;  /* Text that was pasted without its heading. */
    char separator; /* Of the latest -x row, or 0. */
    bool rows_are_complete;
};

static bool is_usual_event(struct span name)
{
    static const char *const words[] = {"task-clock",   "cpu-clock",    "cycles",
                                        "instructions", "page-faults",  "context-switches",
                                        "cache-misses", "branch-misses"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(span_head(name, span_find(name, ":")), words[i]))
            return true;
    return false;
}

/* 100.00 */
static bool has_whole_percent(const struct stat_row *row)
{
    return row->running.size > 3 && !is_digit(span_end(row->running)[-3]);
}

/* The separator of a line that is surely a row of -x, or 0. */
static char find_separator(struct span line, struct stat_row *row)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (!stat_row_from_csv(line, *separator, row))
            continue;
        if (has_whole_percent(row) && (!row->unit.size || stat_is_usual_unit(row->unit)))
            return *separator;
        if (is_usual_event(row->event) && *separator != ' ' &&
            (row->is_complete || span_end(row->event) == span_end(line)))
            return *separator;
    }
    return 0;
}

static bool is_interval_text(struct span line, struct stat_row *row)
{
    return stat_row_from_text(line, row) && row->time.size && !span_is(row->unit, "seconds") &&
           !span_is(row->event, "seconds") &&
           (row->is_complete || span_ends(line, " ") || is_usual_event(row->event) ||
            span_starts(line, " "));
}

/* Without a heading, only perf's comment, column or event sets a count apart from other output. */
static bool is_sure_text(struct span line, struct stat_row *row)
{
    enum {
        COUNT_COLUMNS = 18
    };
    return stat_row_from_text(line, row) &&
           (span_contains(line, " # ") || is_usual_event(row->event) ||
            row->state != COUNTER_COUNTED || span_end(row->value) - line.at == COUNT_COLUMNS);
}

/* Where an interval's time starts, padded as perf pads it; or SPAN_NOT_FOUND. */
static size_t find_padded_time(struct span line)
{
    enum {
        WHOLE_COLUMNS = 6,
        TIME_COLUMNS = 16
    };
    for (size_t at = 0; at + TIME_COLUMNS < line.size; at++)
        if (line.at[at] == ' ' && line.at[at + WHOLE_COLUMNS] == '.' &&
            !is_digit(line.at[at + TIME_COLUMNS]) &&
            stat_is_time(span_trim_left((struct span){line.at + at, TIME_COLUMNS})))
            return at;
    return SPAN_NOT_FOUND;
}

/* Working...     1.001000000    990.00 msec task-clock
 * Where the program has not ended its line, perf goes on in the middle of it. */
static struct span without_output(struct span line)
{
    line = span_from(line, span_find_last(line, '\r') + 1);
    size_t start = span_find(line, "{\"");
    if (start == SPAN_NOT_FOUND || !span_contains(line, "\"counter-value\""))
        start = span_contains(line, HEADING) ? SPAN_NOT_FOUND : find_padded_time(line);
    return start != SPAN_NOT_FOUND && span_trim(span_head(line, start)).size
               ? span_from(line, start)
               : line;
}

enum bid perf_stat_probe(struct span start)
{
    enum bid bid = BID_NONE;
    bool has_elapsed = span_contains(start, ELAPSED),
         is_framed = span_contains(start, STARTED) || span_contains(start, " counts ");
    struct stat_row row;
    for (struct span line; span_take_line(&start, &line);) {
        if (span_starts(span_trim_left(line), HEADING) ||
            span_is(span_trim(line), SIMPLE_HEADING) ||
            (stat_row_from_json(line, &row) && row.is_complete))
            return BID_CERTAIN;
        if (find_separator(line, &row)) {
            if (row.is_complete && is_usual_event(row.event))
                return BID_CERTAIN;
            bid = BID_LIKELY;
        } else if (stat_row_from_text(line, &row)) {
            bool is_usual = is_usual_event(row.event);
            if ((row.time.size && (is_framed || is_usual)) ||
                (is_usual && span_contains(line, " # ")) ||
                (has_elapsed && is_sure_text(line, &row)))
                bid = BID_LIKELY;
        }
    }
    return bid;
}

static bool commit_intervals(struct stat_reader *reader)
{
    bool ok = stat_run_commit(&reader->intervals, reader->reading);
    stat_run_clear(&reader->intervals);
    return ok;
}

static bool end_run(struct stat_reader *reader)
{
    struct stat_run *run = &reader->run;
    if (reader->block == BLOCK_COMMAND || reader->block == BLOCK_COUNTS)
        reading_cut_short(reader->reading, "a run lacks its 'seconds time elapsed' line");
    else if (reader->block == BLOCK_AFTER_USER)
        reading_cut_short(reader->reading, "a run lacks its 'seconds sys' line");
    else if (run->intervals > 1 && !run->per_thread &&
             run->rows_in_interval < run->slots.texts.count)
        reading_cut_short(reader->reading, "the last interval lacks some of its counts");
    reader->block = BLOCK_NONE;

    if (stat_run_sums_up(run, &reader->intervals))
        stat_run_clear(&reader->intervals);
    if (!commit_intervals(reader))
        return false;
    if (run->intervals) {
        reader->intervals = *run;
        *run = (struct stat_run){0};
    }
    bool ok = stat_run_commit(run, reader->reading);
    stat_run_clear(run);
    return ok;
}

/* './sort 100' (5 runs): */
static void read_heading(struct stat_reader *reader, struct span text)
{
    struct stat_run *run = &reader->run;
    text = span_trim(text);
    bool ends = span_take_suffix(&text, ":");
    size_t open = span_find_last(text, '(');
    if (ends && open != SPAN_NOT_FOUND && span_take_suffix(&text, " runs)")) {
        span_to_unsigned(span_from(text, open + 1), &run->repeats);
        text = span_trim(span_head(text, open));
    }
    if (span_take(&text, "'"))
        span_take_suffix(&text, "'");
    if (reader->block != BLOCK_COMMAND)
        run->command = build_text(reader->reading->profile, text);
    reader->block = ends ? BLOCK_COUNTS : BLOCK_COMMAND;
}

/* Old releases give only the percentage: ( +-  0.64% ) */
static void read_spread(struct stat_run *run, struct span line, struct decimal elapsed)
{
    size_t sign = span_find(line, "+-");
    if (sign == SPAN_NOT_FOUND)
        return;
    struct span rest = span_trim_left(span_from(line, sign + strlen("+-")));
    struct decimal spread;
    run->has_elapsed_error = numeral_parse_fraction(numeral_take_digits(&rest), &spread, NULL);
    if (run->has_elapsed_error)
        run->elapsed_error = decimal_to_double(spread) *
                             (span_starts(rest, "%") ? decimal_to_double(elapsed) / 100 : 1);
}

static const struct clock_line {
    const char *words, *counter;
    enum block follows, leads_to;
} clock_lines[] = {
    {ELAPSED, "elapsed", BLOCK_COUNTS, BLOCK_TIMES},
    {SIMPLE_ELAPSED, "elapsed", BLOCK_COUNTS, BLOCK_NONE},
    {" seconds user", "user", BLOCK_TIMES, BLOCK_AFTER_USER},
    {" seconds sys", "sys", BLOCK_AFTER_USER, BLOCK_NONE},
};

/*     0.38418 +- 0.00246 seconds time elapsed  ( +-  0.64% ) */
static bool read_clock(struct stat_reader *reader, const struct clock_line *clock, struct span line)
{
    struct span rest = span_trim_left(line);
    struct decimal seconds;
    span_take(&rest, SIMPLE_ELAPSED);
    rest = span_trim_left(rest);
    if (!numeral_parse_fraction(numeral_take_digits(&rest), &seconds, &reader->run.mark))
        return reading_error(reader->reading, "expected a time in seconds");
    read_spread(&reader->run, rest, seconds);
    reader->block = clock->leads_to;
    stat_run_add_seconds(&reader->run, clock->counter, seconds);
    return true;
}

static void reject_line(struct stat_reader *reader)
{
    if (reader->reading->input->unterminated)
        reading_cut_short(reader->reading, "its last line is unfinished");
    else
        reading_skip(reader->reading, "not a count of perf stat's");
}

/*                            #    0.10  stalled cycles per insn  (66.67%)
 *      TopdownL1             #     24.6 %  tma_retiring */
static bool is_metric_text(struct span line)
{
    struct span figures = span_head(line, span_find(line, "#"));
    if (figures.size == line.size)
        return false;
    struct span word = span_take_word(&figures);
    if (stat_is_time(word))
        word = span_take_word(&figures);
    struct span next = span_take_word(&figures);
    return !(word.size && is_digit(*word.at)) && (!next.size || !is_letter(*next.at));
}

/*    0.3821 (-0.0021) #### */
static bool read_listed_run(struct stat_run *run, struct span line)
{
    struct span seconds = span_take_word(&line);
    struct decimal value;
    if (!(span_starts(line, " (+") || span_starts(line, " (-")) ||
        !numeral_parse_fraction(seconds, &value, NULL))
        return false;
    buffer_add_string(&run->each, run->each_count++ ? "; " : "");
    for (size_t i = 0; i < seconds.size; i++)
        buffer_add_char(&run->each, (char)(seconds.at[i] == ',' ? '.' : seconds.at[i]));
    return true;
}

static bool read_block_line(struct stat_reader *reader, struct span line)
{
    if (read_listed_run(&reader->run, line))
        return true;
    struct stat_row row;
    /* The program's own "250 staves" has the shape of a count, but not its columns. */
    bool is_row = is_sure_text(line, &row) || (stat_row_from_text(line, &row) &&
                                               (row.is_complete || span_contains(line, "  ")));
    if (is_row && (row.is_complete || !reader->reading->input->unterminated))
        return stat_run_add(&reader->run, reader->reading, &row);
    if (is_metric_text(line)) {
        stat_run_note_running(&reader->run, stat_running_of_text(line));
        stat_run_note_error(&reader->run, stat_error_of_text(line));
    } else if (!reading_is_prompt(line)) {
        reject_line(reader);
    }
    return true;
}

/* ...,40500000,100.00, */
static bool has_csv_tail(struct span line)
{
    size_t at = span_find(line, "100.00");
    if (at == SPAN_NOT_FOUND || at < 2 || !is_digit(line.at[at - 2]))
        return false;
    char separator = line.at[at - 1];
    return separator != ' ' && strchr(SEPARATORS, separator) &&
           span_starts(span_from(line, at + strlen("100.00")), (char[]){separator, 0});
}

/* Whether a line that did not parse was perf's, rather than the program's. */
static bool resembles_row(const struct stat_reader *reader, struct span line)
{
    enum {
        FEWEST_SEPARATORS = 4
    };
    struct span text = span_trim_left(line), rest = text;
    if (reader->reading->input->unterminated && reader->run.sums.count &&
        (is_digit(*text.at) || *text.at == '{' || *text.at == '<'))
        return reader->block == BLOCK_TIMES || reader->rows_are_complete || reader->run.intervals;
    if (span_starts(text, "{"))
        return span_contains(text, "\"counter-value\"") && span_contains(text, "\"event");
    if (has_csv_tail(line))
        return true;
    if (!reader->separator || reader->separator == ' ')
        return reader->run.intervals && stat_is_time(span_take_word(&rest));
    /* A further metric of the event above: ,,,,,0.10,stalled cycles per insn */
    if (span_contains(line, (char[]){reader->separator, reader->separator, reader->separator, 0}))
        return false;
    size_t separators = 0;
    for (size_t i = 0; i < line.size; i++)
        separators += line.at[i] == reader->separator;
    return separators >= FEWEST_SEPARATORS;
}

/* Every interval names the same events, so a new name at the very end is a part of one. */
static bool ends_within_event(const struct stat_reader *reader, struct span line,
                              const struct stat_row *row)
{
    const struct stat_run *run = &reader->run;
    return reader->reading->input->unterminated && span_end(row->event) == span_end(line) &&
           run->intervals && strings_find(&run->names, row->event) == NO_ID &&
           (run->intervals > 1 || !is_usual_event(row->event));
}

static bool parse_loose_row(struct stat_reader *reader, struct span line, struct stat_row *row)
{
    bool parsed = stat_row_from_json(line, row);
    if (!parsed && reader->separator)
        parsed = stat_row_from_csv(line, reader->separator, row) &&
                 (row->is_complete || !reader->rows_are_complete);
    char separator = 0;
    if (!parsed && !(separator = find_separator(line, row)))
        return is_interval_text(line, row) && !ends_within_event(reader, line, row);
    bool stops_short =
        !row->is_complete || (span_end(row->running) == span_end(line) && !has_whole_percent(row));
    if (reader->reading->input->unterminated && reader->rows_are_complete && stops_short)
        return false;
    if (separator)
        reader->separator = separator;
    reader->rows_are_complete = row->is_complete;
    return true;
}

/* A line outside the text form's heading and elapsed time. */
static bool read_loose_line(struct stat_reader *reader, struct span line)
{
    struct stat_row row;
    if (parse_loose_row(reader, line, &row)) {
        bool is_new = reader->block != BLOCK_NONE || reader->run.command ||
                      stat_run_ends_before(&reader->run, &row);
        return (!is_new || end_run(reader)) && stat_run_add(&reader->run, reader->reading, &row);
    }
    if (reader->headless && is_sure_text(line, &row)) {
        if (!end_run(reader))
            return false;
        reader->block = BLOCK_COUNTS;
        return read_block_line(reader, line);
    }
    if (reader->run.intervals && is_metric_text(line))
        stat_run_note_running(&reader->run, stat_running_of_text(line));
    else if (resembles_row(reader, line))
        reject_line(reader);
    return true;
}

static bool read_line(struct stat_reader *reader, struct span line)
{
    struct span text = span_trim(line);
    if (!text.size) {
        if (reader->block == BLOCK_COMMAND)
            reader->block = BLOCK_COUNTS;
        return true;
    }
    if (span_starts(text, STARTED))
        return end_run(reader) && commit_intervals(reader);
    if (span_is(text, SIMPLE_HEADING) || span_take(&text, HEADING)) {
        if (!end_run(reader))
            return false;
        read_heading(reader, span_is(text, SIMPLE_HEADING) ? SPAN(":") : text);
        return true;
    }
    struct stat_row row;
    if (reader->block == BLOCK_COMMAND && !is_sure_text(line, &row)) {
        read_heading(reader, text);
        return true;
    }
    if (reader->block == BLOCK_COMMAND)
        reader->block = BLOCK_COUNTS;
    for (size_t i = 0; i < COUNT_OF(clock_lines); i++)
        if (reader->block == clock_lines[i].follows && span_contains(line, clock_lines[i].words))
            return read_clock(reader, &clock_lines[i], line);
    return reader->block == BLOCK_COUNTS ? read_block_line(reader, line)
                                         : read_loose_line(reader, line);
}

/* Some releases end no line after an object that has no metric. */
static bool read_objects(struct stat_reader *reader, struct span line)
{
    for (size_t end; span_starts(line, "{") && (end = span_find(line, "}{")) != SPAN_NOT_FOUND;
         line = span_from(line, end + 1))
        if (!read_line(reader, span_head(line, end + 1)))
            return false;
    return read_line(reader, line);
}

bool perf_stat_read(struct reading *reading)
{
    struct input *input = reading->input;
    struct stat_reader reader = {.reading = reading,
                                 .headless = !span_contains(input_peek(input), HEADING)};
    bool ok = true;
    for (struct span line; ok && input_line(input, &line);)
        ok = read_objects(&reader, without_output(line));
    ok = ok && !input->failed && end_run(&reader) && commit_intervals(&reader);
    if (ok && !reading->profile->counters.count)
        ok = reading_error(reading, "no counts of perf stat's; it prints them to standard error, "
                                    "so save them with 'perf stat -o FILE'");
    stat_run_clear(&reader.run);
    stat_run_clear(&reader.intervals);
    return ok;
}
