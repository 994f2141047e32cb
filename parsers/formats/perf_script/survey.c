#include "parsers/formats/perf_script/survey.h"

struct survey {
    unsigned lines; /* Apart from comments and srclines. */
    unsigned sure_lines;
    enum heading_kind style;
    bool has_header;
};

/* perf pads an address to 16 columns, after a tab or a blank. */
static size_t first_word_end(struct span text)
{
    const char *start = text.at;
    return (size_t)(span_end(span_take_word(&text)) - start);
}

static bool has_frame_details(struct span text)
{
    struct perf_frame frame;
    return perf_parse_frame(text, &frame) &&
           (frame.has_symbol_offset || span_starts(frame.object, "/") ||
            span_starts(frame.object, "[") || span_ends(text, "([unknown])"));
}

static bool holds_sure_frame(const struct perf_heading *heading)
{
    struct span frame = perf_heading_frame(heading);
    if (!frame.size || has_frame_details(frame))
        return frame.size > 0;
    if (first_word_end(heading->rest) <= PERF_ADDRESS_COLUMNS)
        return false;
    /* With no other field to go by, a symbol must follow, or any padded column would do. */
    span_take_word(&frame);
    return heading->kind != HEADING_BARE ||
           (span_take(&frame, " ") && frame.size && !span_contains(frame, "  ") &&
            (is_letter(*frame.at) || *frame.at == '_' || *frame.at == '['));
}

bool perf_is_sure_heading(const struct perf_heading *heading)
{
    if (holds_sure_frame(heading))
        return true;
    bool ends_at_event = heading->event.size && !span_trim(heading->rest).size;
    bool has_thread = perf_heading_task(heading).tid != 0;
    bool is_tracepoint = span_find_last(heading->event, ':') != SPAN_NOT_FOUND;
    /* Old releases leave out a tracepoint's subsystem. Its CPU column then vouches for it. */
    bool has_cpu = heading->event.size && span_ends(span_trim_right(heading->task), "]");
    if (heading->kind == HEADING_TIMED)
        return has_thread && (is_tracepoint || has_cpu || (ends_at_event && heading->period.size));
    return ends_at_event && heading->period.size && span_starts(heading->rest, " ") &&
           (has_thread || is_tracepoint);
}

static bool is_sure_frame(struct span line, const struct perf_heading *heading)
{
    struct perf_frame frame;
    if (span_starts(line, "\t"))
        return perf_parse_frame(line, &frame) &&
               (first_word_end(line) == PERF_ADDRESS_COLUMNS + 1 || has_frame_details(line));
    return heading->kind != HEADING_TIMED && !perf_is_sure_heading(heading) &&
           has_frame_details(line);
}

static struct survey survey_start(struct span start)
{
    enum {
        LINES_SURVEYED = 400
    };
    struct survey survey = {0};
    enum heading_kind above = HEADING_BARE;
    for (struct span line; survey.lines < LINES_SURVEYED && span_take_line(&start, &line);) {
        if (!span_trim(line).size || perf_is_branch_listing(line))
            continue;
        struct perf_heading heading = perf_parse_heading(line);
        struct perf_srcline srcline;
        if (*line.at == '#' && heading.kind != HEADING_TIMED) {
            survey.has_header |= span_starts(line, "# perf version");
            continue;
        }
        bool is_frame = is_sure_frame(line, &heading);
        bool is_sure =
            is_frame || perf_heading_record(&heading).size || perf_is_sure_heading(&heading);
        if (!is_sure && survey.sure_lines && perf_parse_srcline(line, &srcline))
            continue;
        /* A frame vouches for the heading above it, even one that pasting has made look bare. */
        if (is_frame || (is_sure && heading.kind == HEADING_BARE))
            survey.style = MAX(survey.style, above);
        else if (is_sure)
            survey.style = MAX(survey.style, heading.kind);
        above = is_frame ? HEADING_BARE : heading.kind;
        survey.sure_lines += is_sure;
        survey.lines++;
    }
    return survey;
}

enum heading_kind perf_survey_style(struct span start)
{
    return survey_start(start).style;
}

enum bid perf_script_probe(struct span start)
{
    struct survey survey = survey_start(start);
    enum {
        ENOUGH_TO_BE_CERTAIN = 3
    };
    if (survey.style == HEADING_TIMED &&
        survey.sure_lines >= MAX(ENOUGH_TO_BE_CERTAIN, survey.lines / 2))
        return BID_CERTAIN;
    if (survey.has_header && (survey.sure_lines || !survey.lines))
        return BID_LIKELY;
    if (survey.style == HEADING_BARE)
        return survey.sure_lines && survey.sure_lines * 2 >= survey.lines ? BID_POSSIBLE : BID_NONE;
    return survey.sure_lines * 4 >= survey.lines ? BID_LIKELY : BID_NONE;
}
