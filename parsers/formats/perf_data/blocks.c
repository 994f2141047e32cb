#include "parsers/formats/perf_data/blocks.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <zstd.h>

enum {
    BLOCK_BYTES = 512 * 1024 /* Eight of the largest records, and still within a core's cache. */
};

static bool fail(struct perf_blocks *blocks, const char *cause)
{
    AUTO(buffer) text = {0};
    buffer_printf(&text, "%s byte %" PRIu64, cause,
                  blocks->header->parts.at[blocks->part].start + blocks->offset);
    if (blocks->part)
        buffer_printf(&text, " of data.%u", blocks->part - 1);
    blocks->failed = true;
    return perf_header_damaged(blocks->header, buffer_string(&text));
}

static bool is_compressed(const struct perf_record *record)
{
    return record->head.type == RECORD_COMPRESSED || record->head.type == RECORD_COMPRESSED_PADDED;
}

/* Bytes that follow the record and are not counted in its size. */
static uint64_t payload_of(const struct perf_record *record)
{
    struct fields fields = {.rest = record->body};
    return record->head.type == RECORD_TRACING_DATA ? fields_half(&fields)
           : record->head.type == RECORD_TRACE      ? fields_word(&fields)
                                                    : 0;
}

/* For bytes that fields_take_record would not take: whether more of them could not help. */
static bool is_malformed(struct span bytes)
{
    struct perf_event_header head = {.size = sizeof head};
    fields_copy(&(struct fields){.rest = bytes}, &head, sizeof head);
    return head.size < sizeof head;
}

/* Fills `raw` with whole records, and says whether any is compressed. */
static bool read_raw(struct perf_blocks *blocks, bool *any_compressed)
{
    const struct perf_header *header = blocks->header;
    const struct perf_part *part = &header->parts.at[blocks->part];
    uint64_t left = part->end - part->start - blocks->offset, payload = 0;
    size_t size = MIN(left, BLOCK_BYTES);
    blocks->raw.size = 0;
    char *bytes = buffer_reserve(&blocks->raw, size);
    errno = EIO;
    if (pread(part->fd, bytes, size, (off_t)(part->end - left)) != (ssize_t)size) {
        blocks->failed = true;
        return diag_error(header->diag, header->name, 0, "cannot read: %s", strerror(errno));
    }
    struct span rest = {bytes, size};
    for (struct perf_record record; !payload && fields_take_record(&rest, &record);) {
        *any_compressed |= is_compressed(&record);
        payload = payload_of(&record);
    }
    if (rest.size == size && is_malformed(rest))
        return fail(blocks, "no record starts at");
    blocks->raw.size = size - rest.size;
    bool is_cut = !blocks->raw.size || payload > left - blocks->raw.size;
    blocks->cut |= is_cut;
    blocks->offset += is_cut ? left : blocks->raw.size + payload;
    return true;
}

/* All compressed records of a part are one stream, and the records within straddle them. */
static bool unpack(struct perf_blocks *blocks, struct buffer *into)
{
    if (!blocks->zstd)
        blocks->zstd = memory_checked(ZSTD_createDCtx());
    struct buffer *unpacked = &blocks->unpacked;
    ZSTD_inBuffer in = {blocks->packed.at, blocks->packed.size, 0};
    ZSTD_outBuffer out = {buffer_reserve(unpacked, BLOCK_BYTES), BLOCK_BYTES, 0};
    if (ZSTD_isError(ZSTD_decompressStream(blocks->zstd, &out, &in)))
        return fail(blocks, "its compressed records cannot be unpacked, before");
    blocks->packed = span_from(blocks->packed, in.pos);
    blocks->has_more_output = out.pos == out.size;
    unpacked->size += out.pos;
    struct span rest = buffer_span(unpacked);
    for (struct perf_record record; fields_take_record(&rest, &record);)
        continue;
    if (is_malformed(rest))
        return fail(blocks, "a compressed record has no size, before");
    buffer_add(into, span_head(buffer_span(unpacked), unpacked->size - rest.size));
    memmove(unpacked->at, rest.at, rest.size);
    unpacked->size = rest.size;
    return true;
}

static bool take_waiting(struct perf_blocks *blocks, struct buffer *into)
{
    struct perf_record record = {0};
    const char *start = blocks->waiting.at;
    fields_take_record(&blocks->waiting, &record);
    struct fields fields = {.rest = record.body};
    if (record.head.type == RECORD_COMPRESSED_PADDED)
        blocks->packed = fields_take(&fields, fields_word(&fields), 1);
    else if (record.head.type == RECORD_COMPRESSED)
        blocks->packed = record.body;
    else
        buffer_add(into, span_between(start, blocks->waiting.at));
    return !fields.overrun || fail(blocks, "compressed data is longer than its record, before");
}

static void end_part(struct perf_blocks *blocks)
{
    blocks->cut |= blocks->unpacked.size > 0;
    blocks->unpacked.size = blocks->offset = 0;
    ZSTD_freeDCtx(blocks->zstd);
    blocks->zstd = NULL;
    blocks->part++;
}

/* Adds to `into`, or gets closer to doing so. */
static bool advance(struct perf_blocks *blocks, struct buffer *into)
{
    if (blocks->packed.size || blocks->has_more_output)
        return unpack(blocks, into);
    if (blocks->waiting.size)
        return take_waiting(blocks, into);
    if (into->size || blocks->part == blocks->header->parts.count)
        return false;
    const struct perf_part *part = &blocks->header->parts.at[blocks->part];
    bool any_compressed = false;
    if (blocks->offset == part->end - part->start) {
        end_part(blocks);
    } else if (!read_raw(blocks, &any_compressed)) {
        return false;
    } else if (any_compressed) {
        blocks->waiting = buffer_span(&blocks->raw);
    } else {
        struct buffer spent = *into;
        *into = blocks->raw;
        blocks->raw = spent;
    }
    return true;
}

bool perf_blocks_next(struct perf_blocks *blocks, struct perf_block *block)
{
    block->records.size = 0;
    block->position = blocks->position;
    while (!blocks->failed && block->records.size < BLOCK_BYTES && advance(blocks, &block->records))
        continue;
    blocks->position += block->records.size;
    return block->records.size && !blocks->failed;
}

void perf_blocks_free(struct perf_blocks *blocks)
{
    buffer_free(&blocks->raw);
    buffer_free(&blocks->unpacked);
    ZSTD_freeDCtx(blocks->zstd);
}
