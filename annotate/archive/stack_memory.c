#include "annotate/archive/stack_memory.h"

#include "parsers/base/bytes.h"

#include <linux/perf_event.h>

enum {
    START_BYTES = 4 << 20, /* Holds the events of a machine with thousands of cores. */
    PIPE_HEADER_BYTES = 16,
    RECORD_OF_EVENT = 64,
};

struct perf_start {
    struct span bytes;
    bool big_endian;
};

/* 0 beyond the end. */
static uint64_t number_at(struct perf_start start, uint64_t offset, size_t size)
{
    struct span rest = span_from(start.bytes, offset);
    return bytes_take_number(&rest, size, start.big_endian);
}

static bool copies_stack(struct perf_start start, uint64_t event)
{
    return event > start.bytes.size - MIN(start.bytes.size, PERF_ATTR_SIZE_VER0) ||
           number_at(start, event + offsetof(struct perf_event_attr, sample_type), 8) &
               PERF_SAMPLE_STACK_USER;
}

/* The header: magic, its size, the size of an event, and the offset and size of their table. */
static bool file_copies_stacks(struct perf_start start)
{
    uint64_t step = number_at(start, 16, 8), first = number_at(start, 24, 8),
             size = number_at(start, 32, 8);
    if (step < PERF_ATTR_SIZE_VER0 || step > size || size > START_BYTES)
        return true;
    for (uint64_t at = 0; at < size; at += step)
        if (copies_stack(start, first + at))
            return true;
    return false;
}

/* What perf writes to a pipe starts with a record for each event: a type, flags and a size. */
static bool pipe_copies_stacks(struct perf_start start)
{
    uint64_t at = PIPE_HEADER_BYTES;
    for (uint64_t size; number_at(start, at, 4) == RECORD_OF_EVENT; at += size) {
        size = number_at(start, at + 6, 2);
        if (!size || copies_stack(start, at + 8))
            return true;
    }
    return at == PIPE_HEADER_BYTES;
}

bool stack_memory_is_in(struct input *input)
{
    struct span magic = input_peek_magic(input);
    struct perf_start start = {.big_endian = span_starts(magic, "2ELIFREP")};
    if (!start.big_endian && !span_starts(magic, "PERFILE2"))
        return false;
    AUTO_FREE char *bytes = memory_zeroed(1, START_BYTES);
    start.bytes = (struct span){bytes, input_bytes(input, bytes, START_BYTES)};
    return number_at(start, 8, 8) == PIPE_HEADER_BYTES ? pipe_copies_stacks(start)
                                                       : file_copies_stacks(start);
}
