#include "parsers/formats/timings.h"

#include "parsers/base/buffer.h"
#include "parsers/base/limits.h"
#include "parsers/base/path.h"
#include "parsers/formats/formats.h"
#include "parsers/formats/readers.h"
#include "parsers/formats/timings_reader.h"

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

static bool read_entries(struct timings_reader *reader, bool *is_log)
{
    *is_log = false;
    if (timings_is_json(reader->text))
        return timings_read_json(reader);
    bool is_table;
    if (!timings_read_table(reader, &is_table))
        return false;
    *is_log = !is_table;
    return is_table || timings_read_log(reader);
}

/* Reads the text again, once the other numbers have shown what "1,500" means. A point is taken for
 * the decimal mark unless something speaks against it, as that is how programs print. */
static bool settle_mark(struct timings_reader *reader, bool is_log)
{
    bool only_point = reader->shows_point && !reader->shows_comma;
    bool only_comma = reader->shows_comma && !reader->shows_point;
    bool point_in_doubt = reader->shows_comma ? is_log || !only_comma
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
    return read_entries(reader, &is_log);
}

/* Times of one label that differ in their details, such as a size, are not repeats. */
static void add_telling_details(struct timings_reader *reader)
{
    struct detail {
        const char *first;
        bool varies;
    } *details = memory_zeroed(reader->entries.count, sizeof *details);
    struct strings labels = {0};
    ARRAY_EACH (entry, reader->entries) {
        struct detail *detail = &details[strings_id(&labels, span_of(entry->timing.label))];
        if (!detail->first)
            detail->first = entry->detail;
        else if (entry->detail && strcmp(entry->detail, detail->first) != 0)
            detail->varies = true;
    }
    ARRAY_EACH (entry, reader->entries) {
        const char *label = entry->timing.label;
        if (!details[strings_find(&labels, span_of(label))].varies || !span_of(entry->detail).size)
            continue;
        entry->timing.label = label == reader->options.name
                                  ? entry->detail
                                  : arena_printf(&reader->arena, "%s %s", label, entry->detail);
    }
    strings_free(&labels);
    free(details);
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
    add_telling_details(reader);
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
    struct profile *profile = formats_read(input, "perf-stat", DETAIL_FUNCTIONS);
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
    return memchr(text.at, '\0', text.size) || callgrind_probe(text) >= BID_LIKELY ||
           cachegrind_probe(text) >= BID_LIKELY || gprof_probe(text) >= BID_LIKELY ||
           perf_script_probe(text) >= BID_LIKELY;
}

static bool read_text(struct timings_reader *reader, struct study *study)
{
    enum bid perf_stat = perf_stat_probe(reader->text);
    if (perf_stat == BID_CERTAIN ||
        (perf_stat && span_contains(reader->text, " seconds time elapsed")))
        return read_perf_stat(reader, study);
    if (is_profile(reader->text) || memchr(reader->text.at, '\0', reader->text.size))
        return diag_error(reader->diag, reader->file, 0,
                          "this is a profile or binary data, and holds no elapsed times; compare "
                          "profiles with 'linelight diff'");
    bool is_log;
    return read_entries(reader, &is_log) && (reader->options.mark || settle_mark(reader, is_log)) &&
           commit(reader, study);
}

/* Without the sequences that colour it in a terminal, such as ESC [ 1 ; 32 m. */
static void add_plain(struct buffer *text, struct span line)
{
    for (size_t at; (at = span_find(line, "\x1b[")) != SPAN_NOT_FOUND;) {
        buffer_add(text, span_head(line, at));
        while (at < line.size && !is_letter(line.at[at]))
            at++;
        line = span_from(line, at + 1);
    }
    buffer_add(text, line);
}

static bool read_whole(struct input *input, struct buffer *text)
{
    for (struct span line; input_line(input, &line);) {
        add_plain(text, line);
        buffer_add_char(text, '\n');
        if (text->size > LIMIT_SOURCE_BYTES)
            return diag_error(input->diag, input->name, input->line,
                              "larger than the limit of %d MiB; pick out the timings with grep",
                              LIMIT_SOURCE_BYTES >> 20);
    }
    if (input->cut)
        diag_warning(input->diag, input->name, input->line,
                     "the file was cut short: its compressed data ends early");
    return !input->failed;
}

bool timings_read_with(struct input *input, struct timings_options options, struct study *study)
{
    struct timings_reader reader = {.file = input->name,
                                    .diag = input->diag,
                                    .options = options,
                                    .unit_ms = unit_from_name(span_of(options.unit))};
    if (options.unit && !reader.unit_ms)
        return diag_error(input->diag, NULL, 0, "'%s' is no unit of time; use ns, us, ms or s",
                          options.unit);
    struct buffer text = {0};
    bool ok = read_whole(input, &text);
    reader.text = buffer_span(&text);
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
    if (!start.size || memchr(start.at, '\0', start.size))
        return false;
    struct diag unheard = {0};
    struct input *copy = input_from_memory(start, input->name, &unheard);
    struct buffer text = {0};
    add_plain(&text, start);
    struct timings_reader reader = {
        .text = buffer_span(&text), .diag = &unheard, .options.name = ""};
    bool is_log = false;
    if (!formats_recognise(copy))
        read_entries(&reader, &is_log);
    /* perf stat may yet follow a program's output that does not end in view. */
    bool is_sure = reader.is_sure && !(is_log && start.size >= PEEK_BYTES / 2);
    input_close(copy);
    reader_free(&reader);
    buffer_free(&text);
    diag_free(&unheard);
    return is_sure;
}
