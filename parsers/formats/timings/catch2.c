#include "parsers/formats/timings/catch2.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/timings/output.h"
#include "parsers/text/numerals.h"

enum {
    MOST_FIGURES = 3
};

struct report {
    struct timings_reader *reader;
    struct span between_rules, last_rule;
    const char *test_case;
    bool in_table, has_analysis;
    struct buffer name; /* So far: a long one takes several lines. */
    uint64_t samples;   /* Of the benchmark whose mean is awaited, or 0. */
    bool awaits_stddev;
};

static struct span take_last_word(struct span *line)
{
    *line = span_trim_right(*line);
    struct span word = span_from(*line, span_find_last(*line, ' ') + 1);
    line->size -= word.size;
    return word;
}

/* Removes the times that end the line. Returns their count, and gives the first in ms. */
static unsigned take_figures(struct span *line, double *first)
{
    unsigned count = 0;
    for (struct span rest = *line;; *line = rest, count++) {
        double unit_ms = unit_find(take_last_word(&rest)).ms, step;
        struct span word = take_last_word(&rest);
        struct numeral number;
        if (unit_ms == 0 || !numeral_take(&word, &number) || word.size ||
            (count && span_trim(rest).size && !span_ends(rest, "  ")) || count == MOST_FIGURES)
            return count;
        *first = numeral_to_double(&number, number.doubtful, &step) * unit_ms;
    }
}

static void add_words(struct buffer *text, struct span words)
{
    for (struct span word; (word = span_take_word(&words)).size;)
        buffer_printf(text, "%s%.*s", text->size ? " " : "", SPAN_ARG(word));
}

static void add_mean(struct report *report, double ms)
{
    struct timing_entry *entry = timings_add(report->reader, buffer_span(&report->name),
                                             TIMING_CLOCK_WALL, (struct duration){.amount = ms});
    entry->timing.runs = (uint32_t)MIN(report->samples, TIMING_UNCOUNTED);
    entry->detail = report->test_case;
    report->samples = report->name.size = 0;
}

/* sort       100            90        4.5 ms    Samples, iterations and an estimate of their time
 *         500 ns        495 ns        510 ns    The mean, and its interval
 *          20 ns         12 ns         31 ns    The standard deviation, and its interval
 * Under --benchmark-no-analysis, the first line is the only one, and ends in the mean. */
static bool read_row(struct report *report, struct span line)
{
    struct timings_reader *reader = report->reader;
    struct span rest = line;
    double ms = 0;
    uint64_t iterations, samples;
    unsigned figures = take_figures(&rest, &ms);
    if (figures == MOST_FIGURES) {
        if (report->awaits_stddev)
            reader->entries.at[reader->entries.count - 1].timing.stddev_ms = ms;
        report->awaits_stddev = report->samples;
        if (report->samples)
            add_mean(report, ms);
    } else if (figures == 1 && span_to_unsigned(take_last_word(&rest), &iterations) &&
               span_to_unsigned(take_last_word(&rest), &samples) && samples) {
        if (report->samples)
            report->name.size = 0;
        add_words(&report->name, rest);
        report->samples = samples;
        report->awaits_stddev = false;
        if (!report->has_analysis)
            add_mean(report, ms);
    } else if (span_contains(line, " Benchmark failed (")) {
        timings_warn(reader, "left out a benchmark that failed");
        report->in_table = false;
    } else if (figures) {
        return false;
    } else if (!report->samples && !span_contains(line, "low mean") &&
               !span_contains(line, "low std dev")) {
        add_words(&report->name, line);
    }
    return true;
}

/* The name of a test case, and those of its sections, stand between two rules above a row of dots.
 * They tell apart benchmarks of one name. */
static bool claim_line(void *context, struct span line)
{
    struct report *report = context;
    line = span_trim(line);
    if (span_starts(line, "----------")) {
        if (report->last_rule.at)
            report->between_rules = span_between(span_end(report->last_rule), line.at);
        report->last_rule = line;
    } else if (span_starts(line, "..........")) {
        AUTO(buffer) words = {0};
        for (struct span part; span_take_line(&report->between_rules, &part);)
            add_words(&words, part);
        report->test_case = arena_printf(&report->reader->arena, "(%s)", buffer_string(&words));
        report->in_table = false;
    } else if (span_starts(line, "benchmark name ")) {
        report->in_table = true;
        report->has_analysis = !span_ends(line, " mean");
        report->samples = 0;
    } else if (line.size) {
        return report->in_table && read_row(report, line);
    }
    if (!report->samples)
        report->name.size = 0;
    return true;
}

bool catch2_read(struct timings_reader *reader)
{
    struct report report = {.reader = reader};
    bool ok = output_read_times(reader, claim_line, &report);
    if (ok && report.samples)
        timings_warn(reader, "the file was cut short: the last benchmark lacks its mean");
    buffer_free(&report.name);
    return ok;
}
