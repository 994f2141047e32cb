#include "parsers/formats/perf_data/outline.h"

struct debut {
    uint64_t moment;
    uint32_t event, order; /* The order is 0 until the event has a sample. */
};

struct pass {
    struct perf_outline *outline;
    struct perf_header *header;
    struct perf_block block;
    ARRAY(struct debut) debuts; /* By event. */
    uint32_t debut_count;
    uint64_t lost_records, lost_samples;
};

static const char *take_sample(struct pass *pass, const struct perf_record *record)
{
    struct perf_outline *outline = pass->outline;
    struct perf_sample sample;
    const char *fault = perf_sample_decode(pass->header, &pass->block, record, &sample);
    if (fault)
        return fault;
    if (sample.mode == PERF_RECORD_MISC_GUEST_KERNEL || sample.mode == PERF_RECORD_MISC_GUEST_USER)
        pass->header->unhandled = "samples of a virtual machine's guest";
    if (sample.stack.size && sample.is_32_bit)
        pass->header->unhandled = "copies of a 32-bit program's stack";
    outline->has_stack_copies |= sample.stack.size && sample.registers.size;
    outline->has_kernel_samples |= sample.mode == PERF_RECORD_MISC_KERNEL;
    outline->first_moment =
        outline->samples++ ? MIN(outline->first_moment, sample.moment) : sample.moment;

    uint32_t event = (uint32_t)(sample.event - pass->header->events.at);
    while (pass->debuts.count <= event)
        ARRAY_PUSH(pass->debuts, (struct debut){0});
    struct debut *debut = &pass->debuts.at[event];
    if (!debut->order || sample.moment < debut->moment)
        *debut = (struct debut){sample.moment, event, ++pass->debut_count};
    return NULL;
}

static const char *take_change(struct pass *pass, struct perf_record *record)
{
    uint64_t moment;
    const char *fault = perf_sample_moment(pass->header, &pass->block, record, &moment);
    if (!fault && !tasks_take_record(&pass->outline->tasks, record, moment))
        fault = "the record of a mapping or a task is too short";
    return fault;
}

static const char *take_loss(struct pass *pass, const struct perf_record *record)
{
    enum {
        WERE_FILTERED_OUT = 1 << 15
    };
    struct fields fields = {.rest = record->body};
    bool of_records = record->head.type == PERF_RECORD_LOST;
    fields_take(&fields, of_records, sizeof(uint64_t));
    uint64_t count = fields_word(&fields);
    uint64_t *sum = of_records ? &pass->lost_records : &pass->lost_samples;
    if (!(record->head.misc & WERE_FILTERED_OUT))
        *sum += MIN(count, INT64_MAX - *sum);
    return fields.overrun ? "the record of a loss is too short" : NULL;
}

static const char *find_unhandled(const struct pass *pass, uint32_t type)
{
    switch (type) {
    case RECORD_TRACE_INFO:
    case RECORD_TRACE:
        return "a hardware trace";
    case RECORD_DEFERRED_CHAIN:
        return "deferred call chains";
    case RECORD_COUNTS:
        return "the counts of 'perf stat record'";
    case RECORD_EVENT:
        return pass->outline->samples ? "events that were added after its samples began" : NULL;
    default:
        return NULL;
    }
}

static bool take_record(struct pass *pass, struct perf_record *record)
{
    uint32_t type = record->head.type;
    const char *fault = NULL;
    if (type == PERF_RECORD_SAMPLE)
        fault = take_sample(pass, record);
    else if (tasks_want(record))
        fault = take_change(pass, record);
    else if (type == PERF_RECORD_LOST || type == PERF_RECORD_LOST_SAMPLES)
        fault = take_loss(pass, record);
    else if (!type || type > UINT8_MAX)
        fault = "a record is of no kind that perf writes";
    else if (!(pass->header->unhandled = find_unhandled(pass, type)))
        return perf_header_take_record(pass->header, record);
    return !fault || perf_header_damaged(pass->header, fault);
}

static int compare_debuts(const void *left, const void *right)
{
    const struct debut *a = left, *b = right;
    return a->moment != b->moment ? ORDER(a->moment, b->moment) : ORDER(a->order, b->order);
}

bool perf_outline_read(struct perf_outline *outline, struct perf_header *header)
{
    struct pass pass = {.outline = outline, .header = header};
    AUTO(perf_blocks) blocks = {.header = header};
    bool ok = true;
    while (ok && !header->unhandled && perf_blocks_next(&blocks, &pass.block)) {
        struct span rest = buffer_span(&pass.block.records);
        for (struct perf_record record;
             ok && !header->unhandled && fields_take_record(&rest, &record);)
            ok = take_record(&pass, &record);
    }
    if (blocks.cut && !header->cut)
        header->cut = "it ends within a record";
    /* At its end, perf counts again what the kernel reported along the way. */
    outline->lost = MAX(pass.lost_records, pass.lost_samples);
    ARRAY_SORT(pass.debuts, compare_debuts);
    ARRAY_EACH (debut, pass.debuts)
        if (debut->order)
            ARRAY_PUSH(outline->events, debut->event);
    tasks_settle(&outline->tasks);
    free(pass.debuts.at);
    buffer_free(&pass.block.records);
    if (!ok || blocks.failed)
        return false;
    return header->events.count || header->unhandled ||
           perf_header_damaged(header, "it describes no event");
}

void perf_outline_free(struct perf_outline *outline)
{
    tasks_free(&outline->tasks);
    free(outline->events.at);
}
