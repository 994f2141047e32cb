#include "parsers/formats/timings/output.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/timings/mentions.h"
#include "parsers/formats/timings/phrases.h"
#include "parsers/formats/timings/shell.h"

#include <math.h>

#define LINK_WORDS "took|takes|in|is|was|after|of|about"
#define VERB_WORDS "it|finished|completed|done|ran|executed"
#define RESULT_WORDS                                                                               \
    RUN_WORDS "|" PARAMETER_WORDS "|checksum|hash|result|answer|count|total|sum|iterations|runs|"  \
              "seed|error|number|of|resultado|ergebnis|výsledek|результат"
#define GPU_WORDS "gpu|cuda|opencl|hip|sycl|metal|vulkan|fpga"
#define STATUS_WORDS "ok|done|finished|pass|passed|test|success|correct|verified|result|results"
#define STATISTIC_WORDS "min|max|mean|avg|average|median|best|worst|sys|system|per|each"
/* These make a time one that was set or foreseen, and not measured. */
#define SETTING_WORDS                                                                              \
    "timeout|eta|sleeping|waiting|retrying|estimated|remaining|estimado|restante|geschätzt|"      \
    "geschätzte|verbleibend|verbleibende|odhad|odhadovaný|zbývá|таймаут|осталось"

struct log {
    struct timings_reader *reader;
    bool mentions_gpu;
    bool has_units;
    bool has_named_bare; /* Some number without a unit is called a time, so the others are not. */
    struct duration first_bare; /* The first that was left out for want of a unit. */
    uint64_t first_bare_line;
    struct timing_heading headings[2];
    struct mention last; /* The latest first time of a line, and that line. */
    uint64_t last_line;
    struct buffer label;
};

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
        if (span_is(word, "INFO") || span_is(word, "DEBUG") ||
            words_is_listed(word, "[info]|info:|[debug]"))
            line = rest;
        else if (!take_timestamp(&line))
            return span_trim(line);
    }
}

/* "run 3", "Iteration #3" or "trial 3/10" counts the repeats of a label, and is no part of it. */
static bool take_run_number(struct span *text)
{
    struct span rest = *text;
    const char *closer = span_take(&rest, "(") ? ")" : span_take(&rest, "[") ? "]" : "";
    size_t size = 0;
    if (!rest.size || !is_word_character(*rest.at) ||
        !words_is_listed(words_take(&rest), RUN_WORDS))
        return false;
    rest = span_trim_left(rest);
    while (size < rest.size && (is_digit(rest.at[size]) || strchr("#=/", rest.at[size])))
        size++;
    if (!phrase_has_digit(span_head(rest, size)) || (size < rest.size && is_letter(rest.at[size])))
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
    return (is_parameter || !phrase_has_digit(after)) && !phrase_names_nothing(after) ? after
                                                                                      : SPAN("");
}

/* A later time without words of its own is a spread, or the same time in another unit. */
static bool is_remark(const struct log *log, const struct mention *first,
                      const struct mention *found)
{
    bool names_clock = !phrase_has_digit(found->after) && phrase_names_nothing(found->after) &&
                       phrase_clock(found->after, log->mentions_gpu);
    bool is_named_after = !phrase_trim(first->before).size && phrase_starts_with_word(found->after);
    return found != first && !names_clock && !is_named_after &&
           words_are_all(found->before, "or|to|and|std|dev|stddev|sd|σ|±");
}

static bool add_time(struct log *log, const struct mention *first, const struct mention *found)
{
    struct timings_reader *reader = log->reader;
    struct duration duration = found->duration;
    struct span detail = detail_of(found->after);
    enum timing_clock clock = phrase_has_digit(found->after)
                                  ? TIMING_CLOCK_UNKNOWN
                                  : phrase_clock(found->after, log->mentions_gpu);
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
    timings_add(reader, phrase_trim(buffer_span(&log->label)), clock, duration)->detail =
        arena_copy(&reader->arena, detail);
    return true;
}

/* "sort: 12.5", or "12.5" alone. */
static bool parse_bare(struct span line, char mark, struct mention *found)
{
    size_t start = line.size;
    while (start && !strchr(":=\t", line.at[start - 1]))
        start--;
    if (!start && span_find_last(line, ' ') != SPAN_NOT_FOUND)
        start = span_find_last(line, ' ');
    struct span number = span_trim(span_from(line, start));
    *found = (struct mention){.before = span_head(line, start), .after = SPAN("")};
    bool is_clock = start > 1 && is_digit(line.at[start - 2]) && is_digit(line.at[start]);
    /* A row of numbers does not show which is the time. */
    struct span label = found->before, last = SPAN("");
    size_t numbers = 0;
    for (struct span word; (word = span_take_word(&label)).size; last = word)
        numbers = is_digit(*word.at) ? numbers + 1 : 0;
    bool is_row = !phrase_ends_in_separator(found->before) && numbers &&
                  (numbers > 1 || span_contains(last, "."));
    return !is_clock && !is_row && duration_take(&number, mark, &found->duration) && !number.size &&
           !found->duration.has_unit;
}

static bool is_called_time(const struct mention *bare)
{
    return words_include(bare->before, TIME_WORDS) &&
           !words_include(bare->before, "start|end|current|local|date|stamp|step|steps|limit");
}

static bool could_be_time(const struct log *log, const struct mention *bare)
{
    if (span_ends(bare->before, "\":")) /* JSON */
        return false;
    if (log->has_named_bare)
        return is_called_time(bare);
    bool is_result = phrase_trim(bare->before).size && words_are_all(bare->before, RESULT_WORDS);
    return !is_result && (!log->has_units || phrase_ends_in_separator(bare->before));
}

/* "Time: 12 ticks", "Time: 1:02", "sort: 5m" */
static bool has_unknown_unit(struct span line)
{
    struct mention found = {.before = span_take_field(&line, ':')};
    line = span_trim(line);
    if (duration_take_clock(&line, &found.duration))
        return !line.size && is_called_time(&found);
    return duration_take(&line, 0, &found.duration) && phrase_starts_with_word(line) &&
           (unit_find(span_trim(line)).ms > 0 || words_hold(line, "second|sekund") ||
            is_called_time(&found));
}

static bool read_bare(struct log *log, struct span line)
{
    struct mention bare;
    if (has_unknown_unit(line))
        timings_warn(log->reader,
                     "passed over this line, whose unit is not clear; print ns, us, ms, s or min");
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

/* Whether the time is plainly a measurement. In a sentence, a word must say so. */
static bool is_plain(const struct mention *found, struct span line)
{
    struct span label = phrase_trim(found->before);
    if (words_include(label, SETTING_WORDS) || words_take_last(&label, "limit|deadline|interval"))
        return false;
    if (phrase_ends_in_separator(found->before) || found->label_unit_ms > 0)
        return true;
    if (words_include(found->after, SETTING_WORDS "|ago") || span_ends(label, "%") ||
        words_include(label, "will|retry|every"))
        return false;
    bool runs_on =
        phrase_starts_with_word(found->after) || words_take_last(&label, "for|within|than|at|by");
    return found->is_introduced || !phrase_trim(found->before).size || !runs_on ||
           words_include(line, TIME_WORDS "|" TOOK_WORDS "|cpu|ran");
}

/* "sort  12 ms  14 ms  11 ms" does not show what its times are. */
static bool has_columns(const struct mention *times, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct duration *left = &times[i - 1].duration, *right = &times[i].duration;
        struct span between = span_between(span_end(left->text), right->text.at);
        if (words_are_all(between, "to") && !words_hold(between, "(|[|+") &&
            !phrase_starts_with_word(times[i].after) &&
            (i > 1 || fabs(left->amount - right->amount) >= MAX(left->step, right->step)))
            return true;
    }
    return false;
}

/* "=== tiled ===", "n = 1000" or "Using 4 workers" may say what the times below it are of. */
static void note_heading(struct log *log, struct span line)
{
    line = phrase_trim(line);
    if (take_run_number(&line))
        line = phrase_trim(line);
    size_t words = 0, numbers = 0, parameter_words = 0;
    for (struct span word, rest = line; (word = words_take(&rest)).size;) {
        ++*(is_digit(*word.at) ? &numbers : &words);
        parameter_words += words_is_listed(word, PARAMETER_WORDS "|matrix|array|input|number|of") ||
                           (numbers && span_is(word, "x"));
    }
    /* "Matrix: 10 x 10" is a setting, but "Array: 5 3 8" and "Sum: 7" are results. */
    bool is_setting = parameter_words == words && numbers <= words + 1 && !span_contains(line, ".");
    bool is_parameter = is_setting || words_include(line, PARAMETER_WORDS "|using|usando");
    if (numbers ? words && (is_setting || !words_hold(line, ":|=|.|%"))
                : !words_are_all(line, STATUS_WORDS))
        log->headings[numbers > 0] =
            (struct timing_heading){arena_copy(&log->reader->arena, line), is_parameter};
}

/* "sec: 1" and then "usec: 2345" would pass for two runs. */
static bool check_not_split(struct log *log, const struct mention *found)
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

/* "sort: 10-12 ms" */
static bool is_range(struct span line)
{
    struct span rest = span_trim(span_from(line, span_find_last(line, ':') + 1));
    size_t size = 0;
    while (size < rest.size &&
           (is_digit(rest.at[size]) ||
            (size + 1 < rest.size && strchr(".,", rest.at[size]) && is_digit(rest.at[size + 1]))))
        size++;
    rest = span_from(rest, size);
    struct duration high;
    return size &&
           (span_take(&rest, "-") || span_take(&rest, "–") || span_take(&rest, "..") ||
            span_take(&rest, " to ")) &&
           duration_take(&rest, 0, &high) && high.has_unit && !rest.size;
}

static bool read_line(struct log *log, struct span line)
{
    struct timings_reader *reader = log->reader;
    if (is_range(line)) {
        timings_warn(reader, "passed over this line, which gives a range; print one time");
        return true;
    }
    struct mention times[MOST_MENTIONS];
    size_t count = mentions_find(line, reader->options.mark, times);
    if (!count) {
        note_heading(log, line);
        return read_bare(log, line);
    }
    if (!check_not_split(log, times))
        return false;
    bool is_json =
        span_contains(line, "\":") && (*line.at == '{' || span_starts(line, "[{") ||
                                       (*line.at == '"' && span_starts(times->after, "\"")));
    bool is_data = is_json || has_columns(times, count);
    struct span rest = times[count - 1].after;
    uint64_t samples; /* A folded stack ends in its count. */
    if (!is_data && times->is_introduced && is_plain(times, line) &&
        !phrase_starts_with_word(rest) && !span_contains(rest, "\"") && !span_ends(rest, ";") &&
        !span_to_unsigned(span_trim(rest), &samples))
        reader->is_sure = true;
    for (const struct mention *time = times; time < times + (is_data ? 1 : count); time++) {
        struct span text = time->duration.text;
        if (is_remark(log, times, time))
            continue;
        if (is_data || !is_plain(time, line))
            timings_warn(reader,
                         "passed over '%.*s', which is not plainly a label's measured "
                         "time; --match REGEX reads any line",
                         SPAN_ARG(text));
        else if (time->is_at_odds)
            timings_warn(reader,
                         "left out '%.*s', whose parts do not make one time; print one number",
                         SPAN_ARG(text));
        else if (time->is_negative)
            timings_warn(reader, "left out -%.*s, as no time is negative", SPAN_ARG(text));
        else if (span_ends(span_trim_right(time->before), "<"))
            timings_warn(reader, "left out <%.*s, which is only a bound", SPAN_ARG(text));
        else if (!add_time(log, times, time))
            return false;
    }
    return true;
}

static void survey(struct log *log)
{
    for (struct span text = log->reader->text, line; span_take_line(&text, &line);) {
        if (line.size > TIMINGS_LONGEST_LINE)
            continue;
        line = without_log_prefix(line);
        struct mention found, times[MOST_MENTIONS];
        bool is_timed = mentions_find(line, 0, times);
        bool is_bare = !is_timed && parse_bare(line, 0, &found);
        log->has_units = log->has_units || is_timed;
        if ((is_timed || is_bare) && !log->mentions_gpu)
            log->mentions_gpu = words_include(line, GPU_WORDS);
        if (is_bare && !log->has_named_bare)
            log->has_named_bare = is_called_time(&found);
    }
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

bool output_read_times(struct timings_reader *reader, bool (*claim)(void *report, struct span line),
                       void *report)
{
    struct log log = {.reader = reader};
    struct shell_time shell = {0};
    survey(&log);
    reader->is_log = true;
    reader->line = 0;
    for (struct span text = reader->text, line; !reader->failed && span_take_line(&text, &line);) {
        reader->line++;
        if (claim && claim(report, line))
            continue;
        uint32_t first = reader->entries.count;
        if (!shell_read_line(reader, &shell, line) && line.size <= TIMINGS_LONGEST_LINE)
            reader->failed = !read_line(&log, without_log_prefix(line));
        for (uint32_t i = first; i < reader->entries.count; i++)
            memcpy(reader->entries.at[i].headings, log.headings, sizeof log.headings);
    }
    buffer_free(&log.label);
    return !reader->failed && account_for_bare(&log);
}
