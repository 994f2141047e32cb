/* sample.h: takes apart the kernel's records, whose fields depend on their event's settings. */
#pragma once

#include "parsers/formats/perf_data/blocks.h"

/* Its spans point into the record. What the event does not record is 0, or empty. */
struct perf_sample {
    const struct perf_event *event;
    uint64_t address, period;
    uint64_t moment; /* In ns; or, unless the file is timed, the record's position in it. */
    uint32_t pid, tid;
    unsigned mode;         /* PERF_RECORD_MISC_KERNEL, _USER and so on. */
    struct span chain;     /* Words, innermost first, with PERF_CONTEXT_ marks among them. */
    struct span registers; /* The user's: a word for each bit of `sample_regs_user`. */
    bool is_32_bit;
    struct span stack; /* A copy, from the user's stack pointer up. */
};

/* Both take a record of the block, and return NULL or else what is wrong with it. The second is for
 * the kernel's other records, and also drops the fields that it read from the end of their body. */
const char *perf_sample_decode(const struct perf_header *header, const struct perf_block *block,
                               const struct perf_record *record, struct perf_sample *sample);
const char *perf_sample_moment(const struct perf_header *header, const struct perf_block *block,
                               struct perf_record *record, uint64_t *moment);
