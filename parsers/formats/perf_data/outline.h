/* outline.h: the first pass over a perf.data. It checks every record, and learns all that is needed
 * to place a sample, so that the second pass can take the samples in any order. */
#pragma once

#include "parsers/formats/perf_data/sample.h"
#include "parsers/formats/perf_data/tasks.h"

struct perf_outline {
    struct perf_tasks tasks;
    struct id_list events; /* Those with samples, in the order of their first ones. */
    uint64_t samples, lost;
    uint64_t first_moment; /* Of any sample. */
    bool has_stack_copies, has_kernel_samples;
};

/* Fills an outline that is all zeroes, and adds to the header what the records say of the file.
 * Stops early, and is still true, once the header has something `unhandled`. False, with a message,
 * if the file is damaged. The caller frees the outline whatever the result. */
bool perf_outline_read(struct perf_outline *outline, struct perf_header *header);
void perf_outline_free(struct perf_outline *outline);
