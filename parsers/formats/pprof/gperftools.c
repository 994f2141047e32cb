#include "parsers/formats/pprof/gperftools.h"

#include "parsers/base/bytes.h"
#include "parsers/formats/pprof/tables.h"

enum {
    CPU,
    SAMPLES,
    EVENTS,
    HEADER_WORDS = 5,
    NS_PER_US = 1000,
};

struct words {
    struct span rest;
    size_t size; /* 0 if this is no such profile. */
    bool big_endian;
};

struct region {
    uint64_t start, end, offset;
    uint32_t object;
};

ARRAY_TYPE(regions, struct region);

static uint64_t take_word(struct words *words)
{
    return bytes_take_number(&words->rest, words->size, words->big_endian);
}

/* The header is 0, 3, 0, the period in microseconds, and 0. Leaves the period at the front. */
static struct words after_magic(struct span file)
{
    for (int kind = 0; kind < 4; kind++) {
        struct words words = {file, kind / 2 ? 4 : 8, kind % 2};
        if (file.size >= HEADER_WORDS * words.size && take_word(&words) == 0 &&
            take_word(&words) == 3 && take_word(&words) == 0)
            return words;
    }
    return (struct words){0};
}

bool gperftools_recognise(struct span magic)
{
    return after_magic(magic).size > 0;
}

/* A record is a count, a depth and that many addresses. The last is 0, 1, 0. */
static bool skip_records(struct words *words)
{
    while (words->rest.size >= 2 * words->size) {
        uint64_t count = take_word(words), depth = take_word(words);
        if (depth > words->rest.size / words->size)
            break;
        words->rest = span_from(words->rest, (size_t)depth * words->size);
        if (!count)
            return true;
    }
    return false;
}

static int by_start(const void *left, const void *right)
{
    return ORDER(((const struct region *)left)->start, ((const struct region *)right)->start);
}

static int holding(const void *address, const void *element)
{
    const struct region *region = element;
    uint64_t at = *(const uint64_t *)address;
    return at < region->start ? -1 : at >= region->end;
}

/* 55d0a1000-55d0a2000 r-xp 00001000 00:00 1234    /home/ann/prog */
static struct regions read_map(struct profile *profile, struct span text)
{
    struct regions regions = {0};
    for (struct span line; span_take_line(&text, &line);) {
        struct region region;
        struct span range = span_take_word(&line), modes = span_take_word(&line);
        if (!span_to_hex(span_take_field(&range, '-'), &region.start) ||
            !span_to_hex(range, &region.end) || !span_contains(modes, "x") ||
            !span_to_hex(span_take_word(&line), &region.offset))
            continue;
        span_take_word(&line);
        span_take_word(&line);
        region.object = build_object(profile, span_trim(line));
        if (region.object != UNKNOWN)
            ARRAY_PUSH(regions, region);
    }
    ARRAY_SORT(regions, by_start);
    return regions;
}

static uint32_t locate(struct profile *profile, struct regions regions, uint64_t address,
                       bool is_caller)
{
    const struct region *region =
        regions.at ? bsearch(&address, regions.at, regions.count, sizeof *region, holding) : NULL;
    return pprof_bare_location(profile, region ? region->object : UNKNOWN,
                               region ? address - region->start + region->offset : address,
                               is_caller);
}

static bool read_records(struct reading *reading, struct words words, struct regions regions,
                         uint64_t period)
{
    AUTO_FREE struct id_list stack = {0};
    for (uint64_t count; (count = take_word(&words));) {
        uint64_t depth = take_word(&words);
        if (depth > LIMIT_STACK_FRAMES)
            return reading_error(reading, "a stack is deeper than the limit of %d frames",
                                 LIMIT_STACK_FRAMES);
        for (stack.count = 0; stack.count < depth;)
            ARRAY_PUSH(stack,
                       locate(reading->profile, regions, take_word(&words), stack.count > 0));
        int64_t costs[EVENTS] = {[SAMPLES] = (int64_t)count};
        if (count > INT64_MAX || __builtin_mul_overflow(count, period, &costs[CPU]) ||
            __builtin_mul_overflow(costs[CPU], NS_PER_US, &costs[CPU]) ||
            !build_stack(reading->profile, stack.at, stack.count, costs))
            return reading_error(reading, OVERFLOW_CAUSE);
    }
    return true;
}

bool gperftools_read(struct reading *reading)
{
    struct profile *profile = reading->profile;
    AUTO(buffer) file = {0};
    if (!pprof_whole_input(reading->input, &file))
        return false;
    struct words words = after_magic(buffer_span(&file));
    if (!words.size)
        return reading_error(reading, "expected the header of a CPU profile from gperftools");
    uint64_t period = take_word(&words);
    take_word(&words);
    struct words map = words;
    if (!skip_records(&map) || !map.rest.size)
        return reading_error(reading, "the file was cut short before its memory map; did the "
                                      "profiled program run to its end?");
    if (!span_ends(map.rest, "\n"))
        reading_cut_short(reading, "its memory map is unfinished");
    build_event(profile, SPAN("cpu"), EVENT_SAMPLED);
    build_event(profile, SPAN("samples"), EVENT_SAMPLED);
    profile->events.at[CPU].unit = build_text(profile, SPAN("ns"));
    profile->events.at[CPU].sample_counter = profile->events.at[SAMPLES].sample_counter = SAMPLES;
    AUTO_FREE struct regions regions = read_map(profile, map.rest);
    return read_records(reading, words, regions, period);
}
