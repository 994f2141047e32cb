#include "parsers/formats/valgrind/remarks.h"

#include "parsers/model/vocabulary.h"

#include <math.h>

#define MALFORMED "this comment is not as linelight's export wrote it"

static bool take_up_to(struct span *text, uint64_t most, uint64_t *value)
{
    return span_to_unsigned(span_take_word(text), value) && *value <= most;
}

/* 0 1 0 2 4294967295 0.01<tab>seconds<tab>seconds */
static bool read_event(struct reading *reading, struct span text)
{
    struct profile *profile = reading->profile;
    struct span numbers = span_take_field(&text, '\t'), unit = span_take_field(&text, '\t');
    uint64_t id, sampled, hidden, scale, counter;
    if (!take_up_to(&numbers, NO_ID, &id) || id >= profile->events.count ||
        !take_up_to(&numbers, 1, &sampled) || !take_up_to(&numbers, 1, &hidden) ||
        !take_up_to(&numbers, DECIMAL_MAX_SCALE, &scale) ||
        !take_up_to(&numbers, NO_ID, &counter) ||
        (counter != NO_ID && counter >= profile->events.count) || !text.size || (hidden && id == 0))
        return reading_bad_line(reading, MALFORMED);
    double period = strtod(build_text(profile, numbers), NULL);
    if (!isfinite(period) || period < 0)
        return reading_bad_line(reading, MALFORMED);

    struct event *event = &profile->events.at[id];
    if (event->magnitude && event->scale != (int)scale)
        return reading_error(reading,
                             "this part counts %s in other steps than the first; "
                             "split the file at this part",
                             event->name);
    event->name = build_text(profile, text);
    event->unit = build_text(profile, unit);
    event->kind = sampled ? EVENT_SAMPLED : EVENT_EXACT;
    event->hidden = hidden;
    event->scale = (int)scale;
    event->sample_counter = (uint32_t)counter;
    event->period = period;
    return true;
}

static bool read_start(struct reading *reading, uint32_t function, struct span text)
{
    uint64_t line;
    if (!take_up_to(&text, UINT32_MAX, &line))
        return reading_bad_line(reading, MALFORMED);
    reading->profile->functions.at[function].line = (uint32_t)line;
    return true;
}

static bool read_inclusive(struct reading *reading, uint32_t function, const char *at)
{
    int64_t costs[LIMIT_EVENTS] = {0};
    enum scan result = scan_counts(&at, costs, reading->profile->events.count);
    if (!result && !build_stated_inclusive(reading->profile, function, costs))
        result = SCAN_OVERFLOW;
    return !result || header_report_scan(reading, result, MALFORMED);
}

/* lost-samples 460 1000 its buffer was full */
static bool read_doubt(struct reading *reading, struct span text)
{
    struct profile *profile = reading->profile;
    struct span kind = span_take_word(&text);
    struct doubt doubt = {0};
    while (doubt_words[doubt.kind] && !span_is(kind, doubt_words[doubt.kind]))
        doubt.kind++;
    if (!doubt_words[doubt.kind] || !take_up_to(&text, INT64_MAX, &doubt.count) ||
        !take_up_to(&text, INT64_MAX, &doubt.whole))
        return reading_bad_line(reading, MALFORMED);
    doubt.text = build_text(profile, span_trim(text));
    build_doubt(profile, doubt);
    diag_warning(reading->input->diag, reading->input->name, reading->input->line,
                 "this was exported from a doubtful profile: %s",
                 doubt_message(&profile->arena, &doubt, "the profiler"));
    return true;
}

bool remark_read(struct header *header, uint32_t function, struct span text)
{
    struct reading *reading = header->reading;
    struct profile *profile = reading->profile;
    if (span_take(&text, REMARK_EVENT))
        return read_event(reading, text);
    if (function != NO_ID && span_take(&text, REMARK_FUNCTION))
        return read_start(reading, function, text);
    if (function != NO_ID && span_take(&text, REMARK_INCLUSIVE))
        return read_inclusive(reading, function, text.at);
    if (span_take(&text, REMARK_DOUBT))
        return read_doubt(reading, text);
    if (span_take(&text, REMARK_PARTIAL) && !profile_partial(profile)) {
        build_partial(profile, build_text(profile, text));
        diag_warning(reading->input->diag, reading->input->name, reading->input->line,
                     "this was exported from a partial profile: %s", profile_partial(profile));
    }
    profile->inclusive_is_estimated |= span_is(text, REMARK_ESTIMATED);
    if (span_take(&text, REMARK_SELF_ONLY) && producer_find(text)) {
        header->counts_only = true;
        profile->producer = producer_find(text);
    }
    header->next_call_uncounted = span_is(text, REMARK_UNCOUNTED);
    header->next_call_unreal = span_is(text, REMARK_NO_CALL);
    return true;
}
