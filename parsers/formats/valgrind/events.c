#include "parsers/formats/valgrind/events.h"

#include "parsers/base/buffer.h"

/* cpu(ms)
 * Time_(10ns) */
static struct span bracketed_end(struct span text)
{
    size_t open = span_find_last(text, '(');
    return open != SPAN_NOT_FOUND && span_take_suffix(&text, ")") ? span_from(text, open + 1)
                                                                  : SPAN("");
}

/* ns : Nanoseconds
 * sysTime : sysTime (elapsed ms) */
static struct span unit_in_legend(struct span legends, struct span name)
{
    static const struct {
        const char *ending, *unit;
    } units[] = {
        {"Nanoseconds", "ns"}, {"Microseconds", "us"}, {"Milliseconds", "ms"}, {" ns)", "ns"},
        {" us)", "us"},        {" ms)", "ms"},         {"(ns)", "ns"},         {"(us)", "us"},
        {"(ms)", "ms"},        {"(bytes)", "bytes"},
    };
    for (struct span line; span_take_line(&legends, &line);) {
        if (!span_equal(span_trim(span_take_field(&line, ':')), name))
            continue;
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (span_ends(line, units[i].ending))
                return span_of(units[i].unit);
    }
    return SPAN("");
}

static bool declare(struct reading *reading, struct span name, struct span legends)
{
    struct profile *profile = reading->profile;
    if (profile_find_event(profile, name) != NO_ID)
        return reading_error(reading, "the event '%.*s' is named twice", SPAN_ARG(name));
    uint32_t id = build_event(profile, name, EVENT_EXACT);
    if (id == NO_ID)
        return reading_error(reading, "there are more events than the limit of %d", LIMIT_EVENTS);
    struct event *event = &profile->events.at[id];
    struct span unit = bracketed_end(name);
    event->unit = build_text(profile, unit.size ? unit : unit_in_legend(legends, name));
    /* gperftools counts samples under this name. */
    if (span_is(name, "Hits")) {
        event->kind = EVENT_SAMPLED;
        event->sample_counter = id;
    }
    return true;
}

bool events_declare(struct reading *reading, struct span names, struct span legends)
{
    if (!names.size)
        return reading_error(reading, "the 'events:' line names no event");
    for (struct span name; (name = span_take_word(&names)).size;)
        if (!declare(reading, name, legends))
            return false;
    return true;
}

bool events_check_same(struct reading *reading, struct span names)
{
    struct buffer first = {0};
    struct span rest = names;
    bool same = true;
    ARRAY_EACH (event, reading->profile->events) {
        same = span_is(span_take_word(&rest), event->name) && same;
        buffer_printf(&first, "%s%s", first.size ? " " : "", event->name);
    }
    /* A last line that was cut has no costs after it. */
    bool ok = (same && !span_take_word(&rest).size) || reading->input->unterminated ||
              reading_error(reading,
                            "the events of this part (%.*s) differ from those of the first (%s), "
                            "so the two cannot be added up; split the file at this part",
                            SPAN_ARG(names), buffer_string(&first));
    buffer_free(&first);
    return ok;
}
