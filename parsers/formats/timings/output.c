/* The times that a program prints among its other output. */
#include "parsers/base/buffer.h"
#include "parsers/formats/timings/entries.h"
#include "parsers/formats/timings/parts.h"
#include "parsers/formats/timings/phrases.h"

#define LINK_WORDS "took|takes|in|is|was|after|of|about"
#define VERB_WORDS "it|finished|completed|done|ran|executed"
#define RESULT_WORDS "checksum|hash|result|answer|count|total|size|n|threads|iterations|seed|error"
#define GPU_WORDS "gpu|cuda|opencl|hip|sycl|metal|vulkan|fpga"
#define STATUS_WORDS "ok|done|finished|pass|passed|test|success|correct|verified|result|results"
#define STATISTIC_WORDS "min|max|mean|avg|average|median|best|worst|sys|system|per|each"

enum {
    LONGEST_LINE = 1000, /* Anything longer is data. */
    MOST_TIMES_IN_LINE = 32,
};

/* "sort: " "12.5 ms" " (wall)" */
struct found {
    struct span before, after;
    struct duration duration;
    double label_unit_ms; /* If the label gave the unit. */
    enum parts parts;
    bool is_negative;
    bool is_introduced; /* By a colon or the like, as it is not in a sentence. */
};

struct log {
    struct timings_reader *reader;
    bool mentions_gpu;
    bool has_units;
    bool has_named_bare; /* Some number without a unit is called a time, so the others are not. */
    struct duration first_bare; /* The first that was left out for want of a unit. */
    uint64_t first_bare_line;
    const char *heading; /* The last one so far, or NULL. */
    struct span command; /* Of the last Measure-Command. */
    struct found last;   /* The latest first time of a line, and that line. */
    uint64_t last_line;
    struct buffer label;
};

static bool has_digit(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_digit(text.at[i]))
            return true;
    return false;
}

static bool starts_with_word(struct span text)
{
    text = span_trim_left(text);
    return text.size && is_letter(*text.at);
}

static bool ends_in_separator(struct span before)
{
    before = span_trim_right(before);
    return span_ends(before, ":") || span_ends(before, "=") || span_ends(before, ">");
}

static bool is_introduced(struct span before)
{
    before = span_trim_right(before);
    return ends_in_separator(before) || words_take_last(&before, "took|in");
}

/* 2024-05-01 12:00:03,120    [12:00:03]    [   3.120511] */
static bool take_timestamp(struct span *line)
{
    struct span rest = span_trim_left(*line);
    bool bracketed = span_take(&rest, "[");
    rest = span_trim_left(rest);
    size_t size = 0, separators = 0;
    for (; size < rest.size && rest.at[size] && strchr("0123456789-/:.,+TZ", rest.at[size]); size++)
        separators += size + 1 < rest.size && is_digit(rest.at[size + 1]) &&
                      strchr(bracketed ? "-/:." : "-/:", rest.at[size]);
    if (!size || !is_digit(*rest.at) || separators < (bracketed ? 1 : 2))
        return false;
    rest = span_from(rest, size);
    span_take(&rest, "]");
    *line = rest;
    return true;
}

static struct span without_log_prefix(struct span line)
{
    for (;;) {
        struct span rest = line, word = span_take_word(&rest);
        if (span_is(word, "[INFO]") || span_is(word, "INFO") || span_is(word, "[info]") ||
            span_is(word, "INFO:") || span_is(word, "[DEBUG]") || span_is(word, "DEBUG"))
            line = rest;
        else if (!take_timestamp(&line))
            return span_trim(line);
    }
}

static bool can_start_number(struct span line, size_t at)
{
    if (!is_digit(line.at[at]) && line.at[at] != '.')
        return false;
    if (!at)
        return true;
    char previous = line.at[at - 1];
    bool follows_dots = span_ends(span_head(line, at), "..") && line.at[at] != '.';
    bool follows_digit = at > 1 && is_digit(line.at[at - 2]);
    return follows_dots || !(is_letter(previous) || is_digit(previous) || previous == '_' ||
                             previous == '.' || (follows_digit && strchr(",-/", previous)));
}

/* A plain space groups digits only after a colon: "size 100 250 ms" is two numbers. */
static bool take_figure(struct span *rest, struct span before, char mark, struct duration *duration)
{
    if (duration_take_clock(rest, duration)) {
        duration->has_unit = is_introduced(before) && duration->step < MS_PER_SECOND &&
                             words_include(before, "elapsed|took|taken|duration|runtime");
        return true;
    }
    struct span first = *rest, word = span_take_word(&first);
    uint64_t whole;
    bool is_apart = span_to_unsigned(word, &whole) && first.size > 1 && is_digit(first.at[1]) &&
                    !span_ends(span_trim_right(before), ":");
    if (!is_apart)
        return duration_take(rest, mark, duration);
    *rest = first;
    return duration_take(&word, mark, duration);
}

static bool has_minus(struct span before)
{
    return span_take_suffix(&before, "-") && (span_ends(before, " ") || ends_in_separator(before));
}

/* Time (ms): 12.5        sec: 1, usec: 2345 */
static void take_unit_from_label(struct found *found, struct span *rest)
{
    struct span label = phrase_trim(found->before);
    double unit_ms = phrase_take_unit(&label);
    if (unit_ms == 0 || span_contains(found->duration.text, ":"))
        return;
    struct span parts = span_between(found->duration.text.at, span_end(*rest));
    found->parts = parts_take(&parts, label, unit_ms, &found->duration);
    if (found->parts)
        *rest = parts;
    else if (found->duration.has_unit)
        return;
    else
        duration_give_unit(&found->duration, unit_ms);
    found->label_unit_ms = unit_ms;
    found->before = label;
}

/* Removes everything up to the end of the next number that has a unit. */
static bool take_time(struct span *text, char mark, struct found *found)
{
    for (size_t at = 0; at < text->size; at++) {
        struct span before = span_head(*text, at), rest = span_from(*text, at);
        *found = (struct found){.before = before};
        if (!can_start_number(*text, at) || !take_figure(&rest, before, mark, &found->duration))
            continue;
        at = (size_t)(rest.at - text->at) - 1;
        found->is_negative = has_minus(before);
        found->is_introduced = is_introduced(span_head(before, before.size - found->is_negative));
        if (found->is_introduced)
            take_unit_from_label(found, &rest);
        if (found->duration.has_unit) {
            found->after = *text = rest;
            return true;
        }
    }
    return false;
}

/* What lies between two times belongs to the first up to a comma, and to the second after it. */
static void share_out(struct found *first, struct found *second)
{
    size_t size = 0;
    while (size < second->before.size && !strchr(",;|", second->before.at[size]))
        size++;
    first->after = span_head(second->before, size < second->before.size ? size : 0);
    second->before = span_from(second->before, first->after.size);
}

/* "run 3", "Iteration #3" or "trial 3/10" counts the repeats of a label, and is no part of it. */
static bool take_run_number(struct span *text)
{
    struct span rest = *text;
    const char *closer = span_take(&rest, "(") ? ")" : span_take(&rest, "[") ? "]" : "";
    size_t letters = 0, size = 0;
    while (letters < rest.size && is_letter(rest.at[letters]))
        letters++;
    if (!letters || !words_are_all(span_head(rest, letters), RUN_WORDS))
        return false;
    rest = span_trim_left(span_from(rest, letters));
    while (size < rest.size && (is_digit(rest.at[size]) || strchr("#=/", rest.at[size])))
        size++;
    if (!has_digit(span_head(rest, size)) || (size < rest.size && is_letter(rest.at[size])))
        return false;
    rest = span_from(rest, size);
    span_take(&rest, closer);
    span_take(&rest, ":");
    *text = rest;
    return true;
}

/* Adds the words of the text to the label, one space apart. */
static void add_to_label(struct buffer *label, struct span text)
{
    text = phrase_trim(text);
    if (words_take_last(&text, LINK_WORDS))
        words_take_last(&text, VERB_WORDS);
    for (text = phrase_trim(text); text.size; text = span_trim_left(text)) {
        if (take_run_number(&text))
            continue;
        if (label->size)
            buffer_add_char(label, ' ');
        buffer_add(label, span_take_word(&text));
    }
}

/* The start of a line's first label that its later times share: "n=100" of "n=100 naive". */
static struct span shared_start(struct span first, struct span later)
{
    first = phrase_trim(first);
    size_t size = first.size;
    while (size && !strchr(":,]", first.at[size - 1]) &&
           !(is_digit(first.at[size - 1]) && size < first.size && is_blank(first.at[size])))
        size--;
    bool depends = span_starts(span_trim_left(later), "(") || phrase_names_nothing(later) ||
                   words_include(later, STATISTIC_WORDS);
    return size || !depends ? span_head(first, size) : first;
}

/* Words after a time may say what was timed. Other numbers there are results, such as a rate. */
static struct span detail_of(struct span after)
{
    if (span_starts(after, "/"))
        span_take_word(&after);
    after = phrase_trim(after);
    if (span_starts(after, "(") && span_take_suffix(&after, ")"))
        after = span_from(after, 1);
    struct span rest = after, first = span_take_word(&rest);
    bool is_parameter = words_include(span_take_field(&first, '='), "for|with|using|on|n|size");
    return (is_parameter || !has_digit(after)) && !phrase_names_nothing(after) ? after : SPAN("");
}

static bool add_time(struct log *log, const struct found *first, const struct found *found)
{
    struct timings_reader *reader = log->reader;
    struct duration duration = found->duration;
    struct span detail = detail_of(found->after);
    enum timing_clock clock = has_digit(found->after)
                                  ? TIMING_CLOCK_UNKNOWN
                                  : phrase_clock(found->after, log->mentions_gpu);
    /* A later time without words of its own is a spread, or the same time in another unit. */
    bool has_words = !words_are_all(found->before, "or|to|and|std|dev|stddev|sd|σ|±");
    if (found != first && !has_words && !(clock && phrase_names_nothing(found->after)))
        return true;
    if (found->parts == PARTS_AT_ODDS) {
        timings_warn(reader, "left out '%.*s', whose parts do not make one time; print one number",
                     SPAN_ARG(duration.text));
        return true;
    }
    if (found->is_negative) {
        timings_warn(reader, "left out -%.*s, as no time is negative", SPAN_ARG(duration.text));
        return true;
    }
    if (span_ends(span_trim_right(found->before), "<")) {
        timings_warn(reader, "left out <%.*s, which is only a bound", SPAN_ARG(duration.text));
        return true;
    }
    log->label.size = 0;
    if (found != first)
        add_to_label(&log->label, shared_start(first->before, found->before));
    add_to_label(&log->label, found->before);
    if (!clock)
        clock = phrase_clock(found->before, log->mentions_gpu);
    if (!phrase_trim(buffer_span(&log->label)).size) {
        add_to_label(&log->label, span_take(&detail, "to ") || span_take(&detail, "for ")
                                      ? detail
                                      : span_head(detail, found->is_introduced ? 0 : detail.size));
        detail = log->label.size ? SPAN("") : detail;
    }
    if (!timings_settle(reader, &duration))
        return false;
    struct timing_entry *entry =
        timings_add(reader, phrase_trim(buffer_span(&log->label)), clock, duration);
    entry->detail = arena_copy(&reader->arena, detail);
    entry->heading = log->heading;
    return true;
}

/* "sort: 12.5", or "12.5" alone. */
static bool parse_bare(struct span line, char mark, struct found *found)
{
    size_t start = line.size;
    while (start && !strchr(":=\t", line.at[start - 1]))
        start--;
    if (!start && span_find_last(line, ' ') != SPAN_NOT_FOUND)
        start = span_find_last(line, ' ');
    struct span number = span_trim(span_from(line, start));
    *found = (struct found){.before = span_head(line, start), .after = SPAN("")};
    bool is_clock = start > 1 && is_digit(line.at[start - 2]) && is_digit(line.at[start]);
    return !is_clock && duration_take(&number, mark, &found->duration) && !number.size &&
           !found->duration.has_unit;
}

static bool is_called_time(const struct found *bare)
{
    return words_include(bare->before, TIME_WORDS) &&
           !words_include(bare->before, "start|end|stamp|step|steps|limit");
}

static bool could_be_time(const struct log *log, const struct found *bare)
{
    if (log->has_named_bare)
        return is_called_time(bare);
    bool is_result = phrase_trim(bare->before).size && words_are_all(bare->before, RESULT_WORDS);
    return !is_result && (!log->has_units || ends_in_separator(bare->before));
}

static bool read_bare(struct log *log, struct span line)
{
    struct found bare;
    if (!parse_bare(line, log->reader->options.mark, &bare) || !could_be_time(log, &bare))
        return true;
    if (log->reader->unit_ms > 0)
        return add_time(log, &bare, &bare);
    if (!log->first_bare_line) {
        log->first_bare = bare.duration;
        log->first_bare_line = log->reader->line;
    }
    return true;
}

/* In a sentence, a time is a measurement only if a word says so. */
static bool is_measurement(const struct found *found, struct span line)
{
    if (words_include(found->before, "timeout|eta|sleeping|waiting|retrying"))
        return false;
    return found->is_introduced || !phrase_trim(found->before).size ||
           !starts_with_word(found->after) || words_include(line, TIME_WORDS "|cpu");
}

/* "=== tiled ===" or "n = 1000" may say what the times below it are of. Other lines with numbers
 * are results, which can differ between repeats. */
static void note_heading(struct log *log, struct span line)
{
    line = phrase_trim(line);
    size_t digit = 0;
    while (digit < line.size && !is_digit(line.at[digit]))
        digit++;
    struct span words = span_head(line, digit);
    uint64_t value;
    bool is_parameter = words_are_all(words, "n|size|threads|matrix|array|input|number|of") &&
                        span_to_unsigned(span_from(line, digit), &value);
    if ((digit == line.size || is_parameter) && !words_are_all(words, STATUS_WORDS))
        log->heading = arena_copy(&log->reader->arena, line);
}

/* "sec: 1" and then "usec: 2345" would pass for two runs. */
static bool check_not_split(struct log *log, const struct found *found)
{
    if (log->last_line + 1 == log->reader->line && found->label_unit_ms > 0 &&
        found->label_unit_ms < log->last.label_unit_ms &&
        span_equal(found->before, log->last.before))
        return timings_error(log->reader,
                             "'%.*s' may be a part of the time on the line above; print each time "
                             "on one line, as in 'sort: 12.5 ms'",
                             SPAN_ARG(found->duration.text));
    log->last = *found;
    log->last_line = log->reader->line;
    return true;
}

static bool read_line(struct log *log, struct span line)
{
    struct found times[MOST_TIMES_IN_LINE];
    size_t count = 0;
    struct span rest = line;
    for (; count < COUNT_OF(times) && take_time(&rest, log->reader->options.mark, &times[count]);
         count++)
        if (count)
            share_out(&times[count - 1], &times[count]);
    if (!count) {
        note_heading(log, line);
        return read_bare(log, line);
    }
    if (!check_not_split(log, times))
        return false;
    if (times[0].is_introduced && is_measurement(times, line) && !starts_with_word(rest) &&
        !span_contains(rest, "\"") && !span_ends(rest, ";") &&
        !span_to_unsigned(span_trim(rest), &(uint64_t){0}))
        log->reader->is_sure = true;
    for (size_t i = 0; i < count; i++)
        if (is_measurement(&times[i], line) && !add_time(log, times, &times[i]))
            return false;
    return true;
}

/* The tables that these print would pass for lines with labels, and be misread. */
static const char *advice_on_table(struct span line)
{
    if (span_starts(line, "Time (mean ") || span_starts(line, "Time (abs "))
        return "this is hyperfine's report, which leaves out the runs; use its --export-json FILE";
    if (span_starts(line, "Benchmark ") && span_contains(line, " CPU ") &&
        span_contains(line, " Iterations"))
        return "this is Google Benchmark's table, which is rounded; run it with "
               "--benchmark_out=FILE.json";
    /* fib 20      time:   [26.029 us 26.251 us 26.505 us] */
    if (span_contains(line, "time:   [") && span_ends(line, "s]"))
        return "this is Criterion's report, which has intervals and no runs; give the middle "
               "figures as lines such as 'sort: 12.5 ms'";
    return NULL;
}

static bool survey(struct log *log)
{
    struct timings_reader *reader = log->reader;
    reader->line = 0;
    for (struct span text = reader->text, line; span_take_line(&text, &line);) {
        reader->line++;
        if (line.size > LONGEST_LINE)
            continue;
        line = without_log_prefix(line);
        if (advice_on_table(line)) {
            reader->is_sure = true;
            return timings_error(reader, "%s", advice_on_table(line));
        }
        struct found found;
        struct span rest = line;
        bool is_timed = take_time(&rest, 0, &found);
        bool is_bare = !is_timed && parse_bare(line, 0, &found);
        log->has_units = log->has_units || is_timed;
        if ((is_timed || is_bare) && !log->mentions_gpu)
            log->mentions_gpu = words_include(line, GPU_WORDS);
        if (is_bare && !log->has_named_bare)
            log->has_named_bare = is_called_time(&found);
    }
    return true;
}

static bool account_for_bare(struct log *log)
{
    struct timings_reader *reader = log->reader;
    reader->line = log->first_bare_line;
    if (reader->line && !reader->entries.count)
        return timings_settle(reader, &log->first_bare);
    if (reader->line && log->has_named_bare)
        timings_warn(reader, "left out '%.*s', which has no unit; give one with --unit",
                     SPAN_ARG(log->first_bare.text));
    return true;
}

/* PS C:\> Measure-Command { .\sort.exe big.txt }
 * Returns how many lines from this one on belong to that command or its record. */
static unsigned read_measure_command(struct log *log, struct span line)
{
    struct timings_reader *reader = log->reader;
    if (span_contains(line, "Measure-Command") && span_contains(line, "{")) {
        span_take_field(&line, '{');
        log->command = span_trim(span_head(line, span_find_last(line, '}')));
        return 1;
    }
    struct duration duration;
    unsigned lines = parts_read_time_span(span_between(line.at, span_end(reader->text)), &duration);
    if (lines) {
        timings_add(reader, log->command, TIMING_CLOCK_WALL, duration)->heading = log->heading;
        reader->is_sure = true;
    }
    return lines;
}

bool timings_read_log(struct timings_reader *reader)
{
    struct log log = {.reader = reader};
    struct shell_time shell = {0};
    bool ok = survey(&log);
    unsigned read_ahead = 0;
    reader->line = 0;
    for (struct span text = reader->text, line; ok && span_take_line(&text, &line);) {
        reader->line++;
        if (!read_ahead)
            read_ahead = read_measure_command(&log, line);
        if (read_ahead)
            read_ahead--;
        else if (!timings_read_shell_line(reader, &shell, line) && line.size <= LONGEST_LINE)
            ok = read_line(&log, without_log_prefix(line));
    }
    buffer_free(&log.label);
    return ok && account_for_bare(&log);
}
