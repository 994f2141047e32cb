#include "annotate/load/formats.h"

#include "parsers/base/buffer.h"
#include "parsers/formats/folded.h"
#include "parsers/formats/gprof/reader.h"
#include "parsers/formats/line_table/reader.h"
#include "parsers/formats/near_miss.h"
#include "parsers/formats/perf_script/reader.h"
#include "parsers/formats/perf_script/survey.h"
#include "parsers/formats/perf_stat/reader.h"
#include "parsers/formats/valgrind/cachegrind.h"
#include "parsers/formats/valgrind/callgrind.h"

#include <inttypes.h>

struct format {
    const char *name;
    enum bid (*probe)(struct span start);
    bool (*read)(struct reading *reading);
    enum tool tool;
    bool follows_output; /* Any amount of the program's own output may come first. */
};

static const struct format formats[] = {
    {"callgrind", callgrind_probe, callgrind_read, TOOL_CALLGRIND, false},
    {"cachegrind", cachegrind_probe, cachegrind_read, TOOL_CACHEGRIND, false},
    {"gprof", gprof_probe, gprof_read, TOOL_GPROF, false},
    {"perf-script", perf_script_probe, perf_script_read, TOOL_PERF, false},
    {"perf-stat", perf_stat_probe, perf_stat_read, TOOL_PERF_STAT, true},
    {"folded", folded_probe, folded_read, TOOL_FOLDED, false},
    {"line-table", line_table_probe, line_table_read, TOOL_LINE_TABLE, false},
};

struct verdict {
    const struct format *best, *tied;
    enum bid bid;
};

const char *formats_name(size_t position)
{
    return position < COUNT_OF(formats) ? formats[position].name : NULL;
}

static void drop_lines(struct input *input, size_t count)
{
    struct span line;
    while (count-- && input_line(input, &line))
        continue;
}

/* Returns what follows the blank lines and shell prompts at the start. */
static struct span skip_preamble(struct input *input)
{
    for (;;) {
        struct span start = input_peek(input), rest = start, line;
        size_t count = 0;
        while (span_take_line(&rest, &line) && (!span_trim(line).size || reading_is_prompt(line)))
            count++;
        if (!count)
            return start;
        drop_lines(input, count);
    }
}

static struct verdict take_all_bids(struct span start)
{
    struct verdict verdict = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        enum bid bid = formats[i].probe(start);
        if (bid > verdict.bid)
            verdict = (struct verdict){.best = &formats[i], .bid = bid};
        else if (bid == verdict.bid && bid != BID_NONE)
            verdict.tied = &formats[i];
    }
    return verdict;
}

/* A probe that finds nothing has searched all that it was given. So where the first lines leave
 * no doubt, only their winner sees the rest. */
static struct verdict take_bids(struct span start)
{
    enum {
        FIRST_BYTES = 4096
    };
    size_t last = span_find_last(span_head(start, FIRST_BYTES), '\n');
    if (start.size > FIRST_BYTES && last != SPAN_NOT_FOUND) {
        struct verdict early = take_all_bids(span_head(start, last + 1));
        if (early.bid == BID_CERTAIN && !early.tied && early.best->probe(start) == BID_CERTAIN)
            return early;
    }
    return take_all_bids(start);
}

/* Moves on by half a window at a time, so that no heading is split from what follows it. */
static const struct format *search_past_output(struct input *input)
{
    enum {
        MOST_WINDOWS = 2048
    };
    for (int windows = 0; windows < MOST_WINDOWS; windows++) {
        struct span window = input_peek(input), line;
        if (!window.size || memchr(window.at, '\0', window.size))
            break;
        for (size_t i = 0; i < COUNT_OF(formats); i++)
            if (formats[i].follows_output && formats[i].probe(window) == BID_CERTAIN)
                return &formats[i];
        size_t count = 0;
        for (struct span half = span_head(window, window.size / 2 + 1);
             span_take_line(&half, &line);)
            count++;
        drop_lines(input, count);
    }
    return NULL;
}

static void report_unknown(struct input *input, uint64_t line)
{
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_printf(&names, "%s, ", formats[i].name);
    diag_report(input->diag, SEVERITY_ERROR, input->name, line,
                "not a profile in any known format (%sgmon.out, perf.data, or a linelight archive)",
                buffer_string(&names));
    buffer_free(&names);
}

static const struct format *detect(struct input *input, struct span start)
{
    uint64_t line = input->line + 1;
    struct verdict verdict = take_bids(start);
    const char *advice = verdict.bid == BID_CERTAIN  ? NULL
                         : verdict.bid == BID_LIKELY ? near_miss_report(start)
                                                     : near_miss_advice(start);
    if (advice) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, line, "%s", advice);
        return NULL;
    }
    if (verdict.tied) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, line,
                    "this could be %s or %s; say which with --input-format", verdict.best->name,
                    verdict.tied->name);
        return NULL;
    }
    const struct format *format = verdict.best ? verdict.best : search_past_output(input);
    if (!format && !input->failed)
        report_unknown(input, line);
    return format;
}

static const struct format *choose(struct input *input, const char *name)
{
    struct span start = skip_preamble(input);
    if (input->failed)
        return NULL;
    if (!start.size && input->cut) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, 1,
                    "the file was cut short: its compressed data ends before any line does");
        return NULL;
    }
    if (!start.size) {
        diag_report(input->diag, SEVERITY_ERROR, input->name, 1,
                    "the file is empty; did the profiled program run to its end?");
        return NULL;
    }
    if (!name)
        return detect(input, start);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    diag_report(input->diag, SEVERITY_ERROR, NULL, 0, "unknown input format '%s'", name);
    return NULL;
}

bool formats_recognise(struct input *input)
{
    return take_bids(skip_preamble(input)).best != NULL;
}

static void report_losses(struct reading *reading)
{
    struct input *input = reading->input;
    uint64_t skipped = reading->profile->skipped_lines;
    if (input->cut)
        reading_cut_short(reading, "its compressed data ends early");
    if (skipped)
        diag_warning(input->diag, input->name, reading->first_skipped_line,
                     "skipped %" PRIu64 " %s: %s", skipped,
                     skipped == 1 ? "line" : "lines, starting with this one",
                     reading->first_skipped_cause);
}

struct profile *formats_read(struct input *input, const char *format_name, enum detail detail)
{
    const struct format *format = choose(input, format_name);
    if (!format)
        return NULL;
    struct reading reading = {.input = input,
                              .profile = profile_new(format->tool, detail, input->name)};
    reading.profile->recorded_at = input->modified_at;
    if (!format->read(&reading) || input->failed) {
        profile_free(reading.profile);
        return NULL;
    }
    report_losses(&reading);
    return reading.profile;
}
