/* fields.h: takes the fields of perf.data's records, which need not be aligned, off their front. */
#pragma once

#include "parsers/base/span.h"

#include <linux/perf_event.h>

struct fields {
    struct span rest;
    bool overrun; /* More was asked for than there is. What was missing came out empty, or 0. */
};

static inline struct span fields_take(struct fields *fields, uint64_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > fields->rest.size) {
        fields->overrun = true;
        fields->rest.size = 0;
        return fields->rest;
    }
    struct span taken = {fields->rest.at, bytes};
    fields->rest = (struct span){taken.at + bytes, fields->rest.size - bytes};
    return taken;
}

static inline void fields_copy(struct fields *fields, void *into, size_t size)
{
    struct span bytes = fields_take(fields, 1, size);
    if (bytes.size)
        memcpy(into, bytes.at, size);
}

static inline uint64_t fields_word(struct fields *fields)
{
    uint64_t number = 0;
    fields_copy(fields, &number, sizeof number);
    return number;
}

static inline uint32_t fields_half(struct fields *fields)
{
    uint32_t number = 0;
    fields_copy(fields, &number, sizeof number);
    return number;
}

/* Text that is padded with NULs. */
static inline struct span fields_text(struct span padded)
{
    return span_head(padded, strnlen(padded.at, padded.size));
}

/* The records that perf adds to the kernel's, and what is newer than some systems' headers. */
enum {
    RECORD_DEFERRED_CHAIN = 22,
    RECORD_FIRST_OF_PERF = 64,
    RECORD_EVENT = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_BUFFERS = 69,
    RECORD_TRACE_INFO = 70,
    RECORD_TRACE = 71,
    RECORD_COUNTS = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_PADDED = 83,
};

struct perf_record {
    struct perf_event_header head;
    struct span body;
};

/* False, and takes nothing, if the bytes do not start with a whole record. */
static inline bool fields_take_record(struct span *bytes, struct perf_record *record)
{
    if (bytes->size < sizeof record->head)
        return false;
    memcpy(&record->head, bytes->at, sizeof record->head);
    size_t size = record->head.size;
    if (size < sizeof record->head || size > bytes->size)
        return false;
    record->body = span_between(bytes->at + sizeof record->head, bytes->at + size);
    *bytes = span_from(*bytes, size);
    return true;
}
