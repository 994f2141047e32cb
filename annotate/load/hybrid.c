#include "annotate/load/hybrid.h"

#include "parsers/model/builder.h"
#include "parsers/model/events.h"

static bool is_sibling(const struct event *event, const struct event *first)
{
    struct event_spelling a = event_spelling_of(event->name), b = event_spelling_of(first->name);
    return a.pmu.size && span_equal(a.base, b.base) && span_equal(a.modifiers, b.modifiers) &&
           event->hidden == first->hidden && event->scale == first->scale;
}

/* Of the event and its later siblings. A short run may have met only one kind of core. */
static uint32_t add_sum(struct profile *profile, uint32_t first, struct span name)
{
    struct id_list parts = {0};
    for (uint32_t id = first; id < profile->events.count; id++)
        if (is_sibling(&profile->events.at[id], &profile->events.at[first]))
            ARRAY_PUSH(parts, id);
    bool is_split = parts.count > 1 || span_starts(span_of(profile->events.at[first].name), "cpu_");
    uint32_t sum = is_split ? build_event_sum(profile, name, parts) : NO_ID;
    free(parts.at);
    return sum;
}

void hybrid_add_sums(struct profile *profile)
{
    for (uint32_t id = 0; id < profile->events.count; id++) {
        const struct event *event = &profile->events.at[id];
        struct event_spelling spelling = event_spelling_of(event->name);
        /* A raw code, such as event=0x3c, may mean something else to each PMU. */
        if (event->hidden || !spelling.pmu.size || span_contains(spelling.base, "event="))
            continue;
        struct span name =
            span_of(arena_printf(&profile->arena, "%.*s%s%.*s", SPAN_ARG(spelling.base),
                                 spelling.modifiers.size ? ":" : "", SPAN_ARG(spelling.modifiers)));
        if (profile_find_event(profile, name) != NO_ID || add_sum(profile, id, name) == NO_ID)
            continue;
        uint32_t counter = profile->events.at[id].sample_counter;
        if (counter == NO_ID)
            continue;
        counter = counter > id && profile->events.at[counter].hidden
                      ? add_sum(profile, counter, name)
                      : NO_ID;
        profile->events.at[id].sample_counter = counter;
        if (counter != NO_ID)
            profile->events.at[counter].sample_counter = counter;
    }
}
