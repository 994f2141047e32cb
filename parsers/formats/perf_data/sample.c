#include "parsers/formats/perf_data/sample.h"

enum {
    WORD = sizeof(uint64_t),
    BRANCHES_HAVE_INDEX = 1 << 17,
    BRANCHES_HAVE_COUNTERS = 1 << 19,
    BEFORE_ID = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
    AFTER_ID = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU,
};

#define NO_EVENT "a record belongs to none of its events"

static size_t count_bits(uint64_t bits)
{
    size_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* perf has all events keep their id in the same place. Its own records have the id 0. */
static const struct perf_event *find_event(const struct perf_header *header, struct span body,
                                           bool at_end)
{
    if (header->events.count < 2)
        return header->events.at;
    uint64_t type = header->events.at[0].settings.sample_type;
    if (!(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return at_end ? header->events.at : NULL;
    size_t between = type & PERF_SAMPLE_IDENTIFIER
                         ? 0
                         : WORD * count_bits(type & (at_end ? AFTER_ID : BEFORE_ID));
    if (body.size < between + WORD)
        return NULL;
    uint64_t id;
    memcpy(&id, body.at + (at_end ? body.size - between - WORD : between), WORD);
    return id ? perf_header_event(header, id) : header->events.at;
}

static uint64_t position_of(const struct perf_block *block, const struct perf_record *record)
{
    return block->position + (uint64_t)(record->body.at - block->records.at);
}

/* For samples that state none. The kernel turns a clock's frequency into a fixed period. Those of
 * other events vary, so their samples can only be counted. */
static uint64_t period_of(const struct perf_event_attr *settings)
{
    if (!settings->freq)
        return settings->sample_period;
    bool is_clock =
        settings->type == PERF_TYPE_SOFTWARE && settings->config <= PERF_COUNT_SW_TASK_CLOCK;
    return is_clock && settings->sample_freq ? UINT64_C(1000000000) / settings->sample_freq : 1;
}

static void skip_branches(struct fields *fields, uint64_t kinds)
{
    uint64_t count = fields_word(fields);
    fields_take(fields, !!(kinds & BRANCHES_HAVE_INDEX), WORD);
    fields_take(fields, count, kinds & BRANCHES_HAVE_COUNTERS ? 4 * WORD : 3 * WORD);
}

static void take_stack(struct fields *fields, struct perf_sample *sample)
{
    struct span room = fields_take(fields, fields_word(fields), 1);
    uint64_t filled = room.size ? fields_word(fields) : 0;
    fields->overrun |= filled > room.size;
    sample->stack = span_head(room, filled);
}

const char *perf_sample_decode(const struct perf_header *header, const struct perf_block *block,
                               const struct perf_record *record, struct perf_sample *sample)
{
    const struct perf_event *event = find_event(header, record->body, false);
    if (!event)
        return NO_EVENT;
    const struct perf_event_attr *settings = &event->settings;
    uint64_t type = settings->sample_type;
    struct fields fields = {.rest = record->body};
    *sample = (struct perf_sample){.event = event,
                                   .mode = record->head.misc & PERF_RECORD_MISC_CPUMODE_MASK,
                                   .chain = SPAN(""),
                                   .registers = SPAN(""),
                                   .stack = SPAN("")};
    fields_take(&fields, !!(type & PERF_SAMPLE_IDENTIFIER), WORD);
    sample->address = type & PERF_SAMPLE_IP ? fields_word(&fields) : 0;
    sample->pid = type & PERF_SAMPLE_TID ? fields_half(&fields) : 0;
    sample->tid = type & PERF_SAMPLE_TID ? fields_half(&fields) : 0;
    uint64_t time = type & PERF_SAMPLE_TIME ? fields_word(&fields) : 0;
    sample->moment = header->is_timed ? time : position_of(block, record);
    fields_take(&fields, count_bits(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | AFTER_ID)), WORD);
    sample->period = type & PERF_SAMPLE_PERIOD ? fields_word(&fields) : period_of(settings);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = fields_take(&fields, fields_word(&fields), WORD);
    if (type & PERF_SAMPLE_RAW)
        fields_take(&fields, fields_half(&fields), 1);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&fields, settings->branch_sample_type);
    uint64_t abi = type & PERF_SAMPLE_REGS_USER ? fields_word(&fields) : 0;
    if (abi)
        sample->registers = fields_take(&fields, count_bits(settings->sample_regs_user), WORD);
    sample->is_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    if (type & PERF_SAMPLE_STACK_USER)
        take_stack(&fields, sample);
    if (fields.overrun)
        return "a sample is longer than its record";
    return sample->period > INT64_MAX ? "a sample's period overflows a signed 64-bit count" : NULL;
}

const char *perf_sample_moment(const struct perf_header *header, const struct perf_block *block,
                               struct perf_record *record, uint64_t *moment)
{
    *moment = position_of(block, record);
    if (!header->is_timed)
        return NULL;
    const struct perf_event *event = find_event(header, record->body, true);
    if (!event)
        return NO_EVENT;
    uint64_t type = event->settings.sample_type;
    size_t size = WORD * count_bits(type & (PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_ID |
                                            PERF_SAMPLE_IDENTIFIER));
    if (record->body.size < size)
        return "a record is too short to hold its time";
    record->body.size -= size;
    memcpy(moment, span_end(record->body), WORD);
    return NULL;
}
