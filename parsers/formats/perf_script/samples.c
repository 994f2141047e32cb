#include "parsers/formats/perf_script/samples.h"

#include "parsers/model/events.h"
#include "parsers/model/labels.h"

struct perf_waiting {
    struct perf_weight weight;
    uint32_t depth;
};

static uint32_t add_counter(struct profile *profile, struct span name, bool hidden)
{
    uint32_t event = build_event(profile, name, EVENT_SAMPLED);
    profile->events.at[event].sample_counter = event;
    profile->events.at[event].hidden = hidden;
    return event;
}

static bool add_event(struct perf_samples *samples, struct span name, bool has_period)
{
    struct profile *profile = samples->reading->profile;
    if (profile->events.count + 2 > LIMIT_EVENTS)
        return reading_error(samples->reading,
                             "more than the limit of %d events in perf's samples; choose some "
                             "with 'perf script --per-event-dump'",
                             (LIMIT_EVENTS - 1) / 2);
    uint32_t event = build_event(profile, name, EVENT_SAMPLED);
    if (event == 0)
        samples->samples = add_counter(profile, SPAN("samples"), false);
    uint32_t counter = add_counter(profile, name, true);
    profile->events.at[event].sample_counter = counter;
    if (has_period && event_is_clock(name))
        profile->events.at[event].unit = build_text(profile, SPAN("ns"));
    samples->latest_event = event;
    return true;
}

static bool choose_event(struct perf_samples *samples, struct span name, bool has_period)
{
    const struct profile *profile = samples->reading->profile;
    if (profile->events.count && span_is(name, profile->events.at[samples->latest_event].name))
        return true;
    uint32_t event = profile_find_event(profile, name);
    if (event == NO_ID)
        return add_event(samples, name, has_period);
    samples->latest_event = event;
    return true;
}

bool perf_samples_weigh(struct perf_samples *samples, struct span event, struct span period,
                        struct perf_weight *weight)
{
    struct profile *profile = samples->reading->profile;
    uint64_t value = 1;
    if (period.size && (!span_to_unsigned(period, &value) || value > INT64_MAX))
        return reading_error(samples->reading, "the period overflows a signed 64-bit count");
    *weight = (struct perf_weight){.event = NO_ID, .period = (int64_t)value};
    if (span_is(event, "samples")) /* An event that the user named so. */
        event = SPAN("samples:");
    if (!event.size && !period.size) {
        if (!profile->events.count)
            samples->samples = add_counter(profile, SPAN("samples"), false);
        return true;
    }
    if (!choose_event(samples, event.size ? event : SPAN("period"), period.size > 0))
        return false;
    weight->event = samples->latest_event;
    return true;
}

/* Nothing overflows here, as no count exceeds its event's entry in `sums`. */
void perf_samples_flush(struct perf_samples *samples)
{
    struct profile *profile = samples->reading->profile;
    const uint32_t *frames = samples->waiting_frames.at;
    int64_t row[LIMIT_EVENTS];
    ARRAY_EACH (sample, samples->waiting) {
        memset(row, 0, profile->events.count * sizeof *row);
        row[samples->samples] = 1;
        if (sample->weight.event != NO_ID) {
            row[sample->weight.event] = sample->weight.period;
            row[profile->events.at[sample->weight.event].sample_counter] = 1;
        }
        if (samples->has_chains)
            build_stack(profile, frames, sample->depth, row);
        else
            build_self(profile, *frames, row);
        if (profile->labelling.wanted)
            labels_add(profile, frames, sample->depth, sample->weight.labels, row);
        frames += sample->depth;
    }
    samples->waiting.count = samples->waiting_frames.count = 0;
}

static void prefetch_rows(const struct profile *profile, const uint32_t *frames, uint32_t depth)
{
    const struct index *stacks = &profile->index.stacks;
    __builtin_prefetch(costs_read(&profile->self, frames[0]));
    if (stacks->slots)
        __builtin_prefetch(
            &stacks->slots[index_hash(frames, depth * sizeof *frames) & stacks->mask]);
}

bool perf_samples_add(struct perf_samples *samples, struct perf_weight weight,
                      const struct id_list *stack, bool chained)
{
    enum {
        BATCH = 32
    };
    static const uint32_t nowhere = UNKNOWN;
    if (weight.event != NO_ID && __builtin_add_overflow(samples->sums[weight.event], weight.period,
                                                        &samples->sums[weight.event]))
        return reading_error(samples->reading, OVERFLOW_CAUSE);
    if (chained && !samples->has_chains) {
        perf_samples_flush(samples);
        build_flat_stacks(samples->reading->profile);
        samples->has_chains = true;
    }
    if (samples->waiting.count == BATCH)
        perf_samples_flush(samples);
    const uint32_t *frames = stack->count ? stack->at : &nowhere;
    uint32_t depth = MAX(stack->count, 1);
    prefetch_rows(samples->reading->profile, frames, depth);
    ARRAY_PUSH(samples->waiting, (struct perf_waiting){weight, depth});
    struct id_list waiting = samples->waiting_frames;
    for (uint32_t i = 0; i < depth; i++)
        ARRAY_PUSH(waiting, frames[i]);
    samples->waiting_frames = waiting;
    return true;
}

void perf_samples_free(struct perf_samples *samples)
{
    free(samples->waiting.at);
    free(samples->waiting_frames.at);
}

static const char *name_at(const struct profile *profile, const struct location *location)
{
    return profile->functions.at[location->function].name;
}

/* Names are interned. An inlined function that lost its real one has no object to compare. */
static bool has_function_named(const struct profile *profile, struct stack stack, const char *name)
{
    for (uint32_t i = 0; i < stack.depth; i++)
        for (uint32_t id = profile->frames.at[stack.first + i]; id != UNKNOWN;
             id = profile->locations.at[id].inlined_at)
            if (name_at(profile, &profile->locations.at[id]) == name)
                return true;
    return false;
}

bool perf_samples_expect_caller(const struct perf_samples *samples, uint32_t location)
{
    enum {
        SAMPLES_PER_ROOT = 20 /* With so many for each, another root would be a surprise. */
    };
    const struct profile *profile = samples->reading->profile;
    const struct location *last = profile_outermost(profile, location);
    const char *name = name_at(profile, last);
    bool *is_root = memory_zeroed(profile->functions.count, sizeof *is_root);
    int64_t roots = 0;
    bool is_named = *name && strcmp(name, UNKNOWN_SYMBOL) != 0, was_called = false;
    ARRAY_EACH (stack, profile->stacks) {
        uint32_t outermost = profile->frames.at[stack->first + stack->depth - 1];
        uint32_t root = profile_outermost(profile, outermost)->function;
        roots += !is_root[root];
        is_root[root] = true;
        was_called = was_called || (is_named && has_function_named(profile, *stack, name));
    }
    bool was_root = is_root[last->function];
    free(is_root);
    int64_t taken = profile->events.at[samples->samples].total;
    return !was_root && (was_called || (roots && taken >= roots * SAMPLES_PER_ROOT));
}
