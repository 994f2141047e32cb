#include "annotate/load/formats.h"

#include "annotate/load/perf/data.h"
#include "annotate/symbols/gmon/reader.h"
#include "parsers/base/buffer.h"
#include "parsers/formats/folded.h"
#include "parsers/formats/gprof/gmon.h"
#include "parsers/formats/gprof/reader.h"
#include "parsers/formats/heap/dhat.h"
#include "parsers/formats/heap/massif.h"
#include "parsers/formats/line_table/reader.h"
#include "parsers/formats/near_miss.h"
#include "parsers/formats/perf_data/header.h"
#include "parsers/formats/perf_script/reader.h"
#include "parsers/formats/perf_script/survey.h"
#include "parsers/formats/perf_stat/reader.h"
#include "parsers/formats/pprof/gperftools.h"
#include "parsers/formats/pprof/reader.h"
#include "parsers/formats/strace/probe.h"
#include "parsers/formats/strace/reader.h"
#include "parsers/formats/valgrind/body.h"
#include "parsers/formats/valgrind/cachegrind.h"
#include "parsers/formats/valgrind/probe.h"
#include "parsers/text/nearest.h"

/* A text format has `probe` and `read`, and a binary one `has_magic` and `read` or, if it
 * needs more than its bytes, `read_binary`. */
struct format {
    const char *name, *producer;
    enum bid (*probe)(struct span start);
    bool (*read)(struct reading *reading);
    bool follows_output; /* Any amount of the program's own output may come first. */
    bool (*has_magic)(struct span magic);
    struct profile *(*read_binary)(struct input *input, const struct format_request *request);
};

static struct profile *read_gmon(struct input *input, const struct format_request *request)
{
    return gmon_read(request->symbols, input, request->path);
}

static const struct format formats[] = {
    {"callgrind", "callgrind", probe_callgrind, .read = valgrind_read},
    {"cachegrind", "cachegrind", probe_cachegrind, .read = cachegrind_read},
    {"gprof", "gprof", gprof_probe, .read = gprof_read},
    {"perf-script", "perf", perf_script_probe, .read = perf_script_read},
    {"perf-stat", "perf-stat", perf_stat_probe, .read = perf_stat_read, .follows_output = true},
    {"folded", "folded", folded_probe, .read = folded_read},
    {"line-table", "line-table", line_table_probe, .read = line_table_read},
    {"dhat", "dhat", dhat_probe, .read = dhat_read},
    {"massif", "massif", massif_probe, .read = massif_read},
    {"strace", "strace", strace_probe, .read = strace_read},
    {"pprof", "pprof", .read = pprof_read, .has_magic = pprof_recognise},
    {"gperftools", "pprof", .read = gperftools_read, .has_magic = gperftools_recognise},
    {"gmon.out", .has_magic = gmon_probe, .read_binary = read_gmon},
    {"perf.data", .has_magic = perf_header_recognise, .read_binary = perf_data_read},
};

struct verdict {
    const struct format *best, *tied;
    enum bid bid;
};

/* A producer's name stands for its text format. Binary formats are always known by content. */
static const struct format *named(const char *name)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->read && (!strcmp(name, format->name) || !strcmp(name, format->producer)))
            return format;
    return NULL;
}

const char *formats_check_name(const char *name, struct arena *arena)
{
    if (!name || named(name))
        return NULL;
    struct nearest nearest = {.typed = span_of(name)};
    const char *names = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!formats[i].read)
            continue;
        nearest_offer(&nearest, formats[i].name);
        names = arena_printf(arena, "%s%s%s", names, i ? ", " : "", formats[i].name);
    }
    return arena_printf(arena, "unknown input format '%s' (there are %s); did you mean '%s'?", name,
                        names, nearest.best);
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
        enum bid bid = formats[i].probe ? formats[i].probe(start) : BID_NONE;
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
    AUTO(buffer) names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_printf(&names, "%s, ", formats[i].name);
    diag_report(input->diag, SEVERITY_ERROR, input->name, line,
                "not a profile in any known format (%sor a linelight archive)",
                buffer_string(&names));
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
    return name ? named(name) : detect(input, start);
}

static const struct format *by_magic(struct input *input)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].has_magic && formats[i].has_magic(input_peek_magic(input)))
            return &formats[i];
    return NULL;
}

bool formats_is_binary(struct input *input)
{
    return by_magic(input) != NULL;
}

bool formats_recognise(struct input *input)
{
    if (by_magic(input))
        return true;
    AUTO(diag) unheard = {0};
    struct input *copy = input_from_memory(input_peek(input), "", &unheard);
    bool bids = take_bids(skip_preamble(copy)).best != NULL;
    input_close(copy);
    return bids;
}

struct profile *formats_read(struct input *input, struct format_request request)
{
    const struct format *format = by_magic(input);
    if (format && format->read_binary && request.symbols)
        return format->read_binary(input, &request);
    if (!format || !format->read)
        format = choose(input, request.name);
    return format ? reading_run(input, format->producer, format->read, request.detail,
                                request.labelling)
                  : NULL;
}
