#include "parsers/formats/timings/reader.h"

#include "parsers/base/buffer.h"
#include "parsers/base/path.h"
#include "parsers/formats/gprof/reader.h"
#include "parsers/formats/perf_script/survey.h"
#include "parsers/formats/perf_stat/reader.h"
#include "parsers/formats/timings/entries.h"
#include "parsers/formats/valgrind/cachegrind.h"
#include "parsers/formats/valgrind/callgrind.h"
#include "parsers/input/decoder.h"

#define LONGEST_MS 1e12 /* Some thirty years: a date, or a timer that wrapped round. */

enum {
    PEEK_BYTES = 256 * 1024,
    MOST_WARNINGS = 10,
};

static void reader_free(struct timings_reader *reader)
{
    free(reader->entries.at);
    free(reader->warnings.at);
    arena_free(&reader->arena);
}

static bool read_entries(struct timings_reader *reader)
{
    if (timings_is_json(reader->text))
        return timings_read_json(reader);
    bool is_table;
    if (!timings_read_table(reader, &is_table))
        return false;
    reader->is_log = !is_table;
    return is_table || timings_read_log(reader);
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
    report_warnings(reader);
    if (!reader->entries.count)
        return diag_error(reader->diag, reader->file, 0,
                          "found no timings: expected lines such as 'sort: 12.5 ms', CSV, the "
                          "output of time or perf stat, or the JSON of hyperfine or Google "
                          "Benchmark");
    timings_finish_labels(reader);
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

static bool read_perf_stat(const struct timings_reader *reader, struct study *study)
{
    struct input *input = input_from_memory(reader->text, reader->file, reader->diag);
    struct profile *profile = reading_run(input, "perf-stat", perf_stat_read, DETAIL_FUNCTIONS);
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

static bool is_profile(struct span text)
{
    text = span_head(text, PEEK_BYTES);
    text.size = span_find_last(text, '\n') + 1;
    return callgrind_probe(text) >= BID_LIKELY || cachegrind_probe(text) >= BID_LIKELY ||
           gprof_probe(text) >= BID_LIKELY || perf_script_probe(text) >= BID_LIKELY;
}

static bool is_perf_stat(struct span text)
{
    enum bid bid = perf_stat_probe(text);
    return bid == BID_CERTAIN || (bid && span_contains(text, " seconds time elapsed"));
}

static bool read_text(struct timings_reader *reader, struct study *study)
{
    if (is_perf_stat(reader->text))
        return read_perf_stat(reader, study);
    if (memchr(reader->text.at, '\0', reader->text.size) || is_profile(reader->text))
        return diag_error(reader->diag, reader->file, 0,
                          "this is a profile or binary data, and holds no elapsed times; compare "
                          "profiles with 'linelight diff'");
    return read_entries(reader) && (reader->options.mark || settle_mark(reader)) &&
           commit(reader, study);
}

/* As UTF-8, and without the sequences that colour a terminal, such as ESC [ 1 ; 32 m. A lone CR
 * ends a line, as it does after a progress report. */
static struct span make_plain(struct buffer *text, struct span raw)
{
    decoder_add_text(text, raw);
    raw = buffer_span(text);
    text->size = 0;
    for (size_t at = 0; at < raw.size; at++) {
        if (!span_starts(span_from(raw, at), "\x1b["))
            text->at[text->size++] = raw.at[at];
        else
            while (at + 1 < raw.size && !is_letter(raw.at[at]) && raw.at[at + 1] != '\n')
                at++;
    }
    return buffer_span(text);
}

bool timings_read_with(struct input *input, struct timings_options options, struct study *study)
{
    struct timings_reader reader = {.file = input->name,
                                    .diag = input->diag,
                                    .options = options,
                                    .unit_ms = unit_length(span_of(options.unit))};
    if (options.unit && reader.unit_ms == 0)
        return diag_error(input->diag, NULL, 0, "'%s' is no unit of time; use ns, us, ms or s",
                          options.unit);
    struct buffer raw = {0}, text = {0};
    bool ok = input_whole(input, &raw);
    if (input->cut)
        diag_warning(input->diag, input->name, input->line,
                     "the file was cut short: its compressed data ends early");
    reader.text = make_plain(&text, buffer_span(&raw));
    buffer_free(&raw);
    ok = ok && read_text(&reader, study);
    reader_free(&reader);
    buffer_free(&text);
    return ok;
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
    if (!start.size || memchr(start.at, '\0', start.size) || perf_stat_probe(start))
        return false;
    struct diag unheard = {0};
    struct buffer text = {0};
    struct timings_reader reader = {
        .text = make_plain(&text, start), .diag = &unheard, .options.name = ""};
    read_entries(&reader);
    /* perf stat may yet follow a program's output that does not end in view. */
    bool is_sure = reader.is_sure && !(reader.is_log && start.size >= PEEK_BYTES / 2);
    reader_free(&reader);
    buffer_free(&text);
    diag_free(&unheard);
    return is_sure;
}
