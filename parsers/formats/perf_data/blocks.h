/* blocks.h: one pass over the records of all parts of a perf.data, in blocks of whole records, with
 * those that `perf record -z` compressed unpacked. Set `header`, and leave the rest zero. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/formats/perf_data/header.h"

struct perf_block {
    struct buffer records; /* The caller frees it. */
    uint64_t position;     /* The size of all blocks before it. */
};

struct perf_blocks {
    const struct perf_header *header;
    bool failed; /* And it has been reported. */
    bool cut;    /* A part ended within a record. */

    uint32_t part;
    uint64_t offset, position; /* The first is from the part's start. */
    struct buffer raw;
    struct span waiting, packed; /* In `raw`: whole records, and the rest of a compressed one. */
    struct buffer unpacked;      /* Starts a record. */
    struct ZSTD_DCtx_s *zstd;
    bool has_more_output;
};

/* Replaces what the block held. False at the end, or on failure. */
bool perf_blocks_next(struct perf_blocks *blocks, struct perf_block *block);
void perf_blocks_free(struct perf_blocks *blocks);
