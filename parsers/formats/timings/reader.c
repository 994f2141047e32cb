#include "parsers/formats/timings/reader.h"

#include "parsers/base/buffer.h"
#include "parsers/base/path.h"
#include "parsers/formats/gprof/reader.h"
#include "parsers/formats/perf_script/survey.h"
#include "parsers/formats/perf_stat/reader.h"
#include "parsers/formats/timings/catch2.h"
#include "parsers/formats/timings/gpu.h"
#include "parsers/formats/timings/json.h"
#include "parsers/formats/timings/labels.h"
#include "parsers/formats/timings/match.h"
#include "parsers/formats/timings/output.h"
#include "parsers/formats/timings/perf_stat.h"
#include "parsers/formats/timings/table.h"
#include "parsers/formats/valgrind/probe.h"
#include "parsers/input/decoder.h"

#define LONGEST_MS 1e12 /* Some thirty years: a date, or a timer that wrapped round. */

enum {
    PEEK_BYTES = 256 * 1024,
    MOST_WARNINGS = 10,
};

static void timings_reader_free(struct timings_reader *reader)
{
    free(reader->entries.at);
    free(reader->warnings.at);
    arena_free(&reader->arena);
}

#define PRINT_LINES                                                                                \
    "; give the figures as lines such as 'sort: 12.5 ms', or pick them out with --match"
#define HYPERFINE                                                                                  \
    "this is hyperfine's report, which leaves out the runs; use its --export-json FILE"

/* The first row that fits says how a text is read, or why it is not. The reports that are refused
 * have figures which would pass for results, and are none. */
static const struct known_format {
    const char *line;      /* Some line holds this. A star stands for anything. */
    const char *elsewhere; /* The text holds this too. */
    bool (*read)(struct timings_reader *reader);
    const char *refusal;
} known_formats[] = {
    {"\"primaryMetric\"", "", NULL, "this is JMH's JSON" PRINT_LINES},
    {"\"machine_info\"", "\"benchmarks\"", NULL, "this is pytest-benchmark's JSON" PRINT_LINES},
    {"\"HostEnvironmentInfo\"", "", NULL, "this is BenchmarkDotNet's JSON" PRINT_LINES},
    {"\"results\"*:", "\"command\"", timings_read_hyperfine_json, NULL},
    {"\"benchmarks\"*:", "\"real_time\"", timings_read_benchmark_json, NULL},
    {"\"benchmarks\"*:", "\"context\"", timings_read_benchmark_json, NULL},
    {"benchmark name * samples * iterations ", "", catch2_read, NULL},
    {"Time(%)*Time*Calls*Avg*Min*Max*Name", "", gpu_read, NULL},
    {"Time(%)*Total Time*Min*Max", "", gpu_read, NULL},
    {"Time (%)*Total Time*Min*Max", "", gpu_read, NULL},
    {"Start*Duration*Grid*Block", "", NULL,
     "this is a trace of nvprof's or nsys's; give its summary of kernels and copies"},
    {"==PROF== ", "Section: ", NULL,
     "this is Nsight Compute's report; give that of nsys or nvprof"},
    {"<BenchmarkResults ", "", NULL, "this is Catch2's XML; give its console report"},
    {"Time (mean ", "", NULL, HYPERFINE},
    {"Time (abs ", "", NULL, HYPERFINE},
    {"Benchmark 1: ", "  Wall Time ", NULL, HYPERFINE},
    {"| Command *| Relative", "", NULL, HYPERFINE},
    {"Benchmark * CPU * Iterations", "", NULL,
     "this is Google Benchmark's table, which is rounded; run it with --benchmark_out=FILE.json"},
    {"time:   [*s]", "", NULL,
     "this is Criterion's report, which has intervals and no runs" PRINT_LINES},
    {"# JMH version", "", NULL, "this is JMH's report" PRINT_LINES},
    {"Benchmark*Mode*Score*Unit", "", NULL, "this is JMH's report" PRINT_LINES},
    {"Name (time in ", "", NULL, "this is pytest-benchmark's report" PRINT_LINES},
    {"user * system * total * real", "", NULL,
     "this is the report of Ruby's Benchmark" PRINT_LINES},
    {"ncalls * tottime ", "", NULL, "this is the report of Python's profiler" PRINT_LINES},
    {") = * <0.*>", "", NULL, "this is strace's log; give it to 'linelight summary'"},
    {"/op |*op/s |*err%", "", NULL, "this is nanobench's report" PRINT_LINES},
    {"Benchmark*\t* ns/op", "", NULL,
     "this is the report of Go's benchmarks; give --match '^(Benchmark\\S+).*\\s(\\S+ ns)/op'"},
};

static bool has_line(struct span text, const char *pattern)
{
    struct span parts = span_of(pattern), first = span_take_field(&parts, '*');
    for (const char *at; (at = memmem(text.at, text.size, first.at, first.size));) {
        text = span_between(at + first.size, span_end(text));
        struct span line = span_take_field(&text, '\n');
        for (struct span rest = parts; at && rest.size;) {
            struct span part = span_take_field(&rest, '*');
            if ((at = memmem(line.at, line.size, part.at, part.size)))
                line = span_between(at + part.size, span_end(line));
        }
        if (at)
            return true;
    }
    return false;
}

static bool is_json(struct span text)
{
    while (text.size && (is_blank(span_end(text)[-1]) || span_ends(text, "\n")))
        text.size--;
    struct span start = text;
    while (start.size && strchr("[ \t\n", *start.at))
        start = span_from(start, 1);
    return span_starts(start, "{") && span_contains(text, "\":") &&
           (span_ends(text, "}") || span_ends(text, "]"));
}

static bool read_entries(struct timings_reader *reader)
{
    reader->line = 0;
    if (reader->options.pattern)
        return match_read(reader);
    for (size_t i = 0; i < COUNT_OF(known_formats); i++) {
        const struct known_format *format = &known_formats[i];
        if (has_line(reader->text, format->line) &&
            span_contains(reader->text, format->elsewhere)) {
            reader->is_sure = true;
            return format->read ? format->read(reader)
                                : timings_error(reader, "%s", format->refusal);
        }
    }
    if (is_json(reader->text))
        return timings_error(reader,
                             "this JSON is neither hyperfine's nor Google Benchmark's" PRINT_LINES);
    bool is_table;
    return timings_read_table(reader, &is_table) &&
           (is_table || output_read_times(reader, NULL, NULL));
}

/* Reads the text again, once the other numbers have shown what "1,500" means. A point is taken for
 * the decimal mark unless something speaks against it, as that is how programs print. */
static bool settle_mark(struct timings_reader *reader)
{
    bool only_point = reader->shows_point && !reader->shows_comma;
    bool only_comma = reader->shows_comma && !reader->shows_point;
    bool point_in_doubt = reader->shows_comma ? reader->is_log || !only_comma
                                              : reader->point_may_group && !reader->shows_point;
    const struct timings_remark *doubt =
        reader->doubtful_comma.text && !only_point && !only_comma ? &reader->doubtful_comma
        : reader->doubtful_point.text && point_in_doubt           ? &reader->doubtful_point
                                                                  : NULL;
    if (doubt)
        return diag_error(reader->diag, reader->file, doubt->line,
                          "nothing shows whether '%s' has decimals or grouped digits; give "
                          "'linelight timings' --decimal-mark point or --decimal-mark comma",
                          doubt->text);
    if (!(only_comma ? reader->doubtful_point.text : reader->doubtful_comma.text))
        return true;
    reader->options.mark = only_comma ? ',' : '.';
    reader->entries.count = reader->warnings.count = 0;
    return read_entries(reader);
}

static void report_warnings(const struct timings_reader *reader)
{
    for (uint32_t i = 0; i < MIN(reader->warnings.count, MOST_WARNINGS); i++)
        diag_warning(reader->diag, reader->file, reader->warnings.at[i].line, "%s",
                     reader->warnings.at[i].text);
    if (reader->warnings.count > MOST_WARNINGS)
        diag_warning(reader->diag, reader->file, 0, "and %u more such warnings",
                     reader->warnings.count - MOST_WARNINGS);
}

static bool commit(struct timings_reader *reader, struct study *study)
{
    labels_finish(reader);
    report_warnings(reader);
    if (!reader->entries.count)
        return diag_error(reader->diag, reader->file, 0,
                          "found no timings: expected lines such as 'sort: 12.5 ms', CSV, or the "
                          "output of time, perf stat, hyperfine, Google Benchmark, Catch2, nvprof "
                          "or nsys");
    ARRAY_EACH (entry, reader->entries) {
        struct timing timing = entry->timing;
        if (!(MAX(timing.ms, MAX(timing.stddev_ms, timing.resolution_ms)) <= LONGEST_MS))
            return diag_error(reader->diag, reader->file, 0,
                              "a time of '%s' is over thirty years; is it a date, or in another "
                              "unit?",
                              timing.label);
        timing.label = arena_copy(&study->arena, span_of(timing.label));
        ARRAY_PUSH(study->timings, timing);
    }
    return true;
}

static bool is_not_labelled(void *unused, struct span line)
{
    (void)unused;
    return !span_contains(line, ":") || span_contains(line, "Performance counter") ||
           span_starts(line, "Total test time:");
}

/* What a program times itself is a part of its run, and no rival to perf stat's figure. */
static void warn_of_own_times(const struct timings_reader *reader)
{
    AUTO(diag) unheard = {0};
    AUTO(timings_reader) own = {.text = reader->text, .diag = &unheard, .options.name = ""};
    output_read_times(&own, is_not_labelled, NULL);
    if (own.is_sure && own.entries.count)
        diag_warning(reader->diag, reader->file, 0,
                     "passed over the program's own times, such as '%s', for those of perf stat; "
                     "--match REGEX reads them instead",
                     own.entries.at->timing.label);
}

static bool read_perf_stat(const struct timings_reader *reader, struct study *study)
{
    warn_of_own_times(reader);
    struct input *input = input_from_memory(reader->text, reader->file, reader->diag);
    struct profile *profile =
        reading_run(input, "perf-stat", perf_stat_read, DETAIL_FUNCTIONS, (struct labelling){0});
    input_close(input);
    if (!profile)
        return false;
    uint32_t before = study->timings.count;
    timings_from_perf_stat(profile, reader->options.name, false, study);
    profile_free(profile);
    return study->timings.count > before ||
           diag_error(reader->diag, reader->file, 0,
                      "perf stat gave no elapsed time here; with -x or -j, add -e duration_time");
}

static bool surely_holds_timings(struct span text, bool is_whole)
{
    AUTO(diag) unheard = {0};
    AUTO(timings_reader) reader = {.text = text, .diag = &unheard, .options.name = ""};
    read_entries(&reader);
    /* perf stat may yet follow a program's output that does not end in view. */
    return reader.is_sure && (is_whole || !reader.is_log);
}

/* Padded lines such as "sort:   84000 ns" have the shape of perf script's. */
static bool is_profile(struct span text)
{
    text = span_head(text, PEEK_BYTES);
    text.size = span_find_last(text, '\n') + 1;
    return probe_callgrind(text) >= BID_LIKELY || probe_cachegrind(text) >= BID_LIKELY ||
           gprof_probe(text) >= BID_LIKELY ||
           (perf_script_probe(text) >= BID_LIKELY && !surely_holds_timings(text, true));
}

static bool is_perf_stat(struct span text)
{
    enum bid bid = perf_stat_probe(text);
    return bid == BID_CERTAIN || (bid && span_contains(text, " seconds time elapsed"));
}

static bool read_text(struct timings_reader *reader, struct study *study)
{
    if (!reader->options.pattern && is_perf_stat(reader->text))
        return read_perf_stat(reader, study);
    if (memchr(reader->text.at, '\0', reader->text.size) || is_profile(reader->text))
        return diag_error(reader->diag, reader->file, 0,
                          "this is a profile or binary data, and holds no elapsed times; compare "
                          "profiles with 'linelight diff'");
    return read_entries(reader) && (reader->options.mark || settle_mark(reader)) &&
           commit(reader, study);
}

/* As UTF-8, and without the sequences that colour a terminal, such as ESC [ 1 ; 32 m. A lone CR
 * ends a line, as it does after a progress report. A no-break space stays only among digits. */
static struct span make_plain(struct buffer *text, struct span raw)
{
    decoder_add_text(text, raw);
    raw = buffer_span(text);
    text->size = 0;
    for (size_t at = 0; at < raw.size; at++) {
        if (span_starts(span_from(raw, at), "\xc2\xa0") &&
            !(text->size && is_digit(text->at[text->size - 1]) && at + 2 < raw.size &&
              is_digit(raw.at[at + 2]))) {
            text->at[text->size++] = ' ';
            at++;
        } else if (!span_starts(span_from(raw, at), "\x1b[")) {
            text->at[text->size++] = raw.at[at];
        } else {
            while (at + 1 < raw.size && !is_letter(raw.at[at]) && raw.at[at + 1] != '\n')
                at++;
        }
    }
    return buffer_span(text);
}

bool timings_read_with(struct input *input, struct timings_options options, struct study *study)
{
    AUTO(timings_reader) reader = {.file = input->name,
                                   .diag = input->diag,
                                   .options = options,
                                   .unit_ms = unit_length(span_of(options.unit))};
    if (options.unit && reader.unit_ms == 0)
        return diag_error(input->diag, NULL, 0, "'%s' is no unit of time; use ns, us, ms or s",
                          options.unit);
    struct buffer raw = {0};
    AUTO(buffer) text = {0};
    bool ok = input_whole(input, &raw);
    if (input->cut)
        diag_warning(input->diag, input->name, input->line,
                     "the file was cut short: its compressed data ends early");
    reader.text = make_plain(&text, buffer_span(&raw));
    buffer_free(&raw);
    return ok && read_text(&reader, study);
}

bool timings_read(struct input *input, const char *unit, struct study *study)
{
    /* old/time.txt and new/time.txt are not repeats. */
    const char *name = path_basename(input->name);
    ARRAY_EACH (timing, study->timings)
        if (strcmp(timing->label, name) == 0)
            name = input->name;
    return timings_read_with(input, (struct timings_options){.unit = unit, .name = name}, study);
}

bool timings_recognise(struct input *input)
{
    struct span start = input_peek(input);
    AUTO(buffer) text = {0};
    return start.size && !memchr(start.at, '\0', start.size) && !perf_stat_probe(start) &&
           surely_holds_timings(make_plain(&text, start), start.size < PEEK_BYTES / 2);
}
