#include "annotate/archive/container/reader.h"

#include "annotate/archive/container/format.h"
#include "parsers/base/buffer.h"
#include "parsers/base/bytes.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 64 * 1024,
    TAR_MAGIC_AT = 257,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
};

struct container {
    struct archive *archive;
    int fd;
    struct input *input;
    const char *failure;
    /* What is wrong with the bytes underneath. It shows only once those before it are used up. */
    const char *fault;
    struct span pending; /* In `raw`. */
    bool is_gzip, gzip_ended;
    z_stream gzip;
    struct buffer zip;
    char raw[BLOCK_BYTES], inflated[BLOCK_BYTES], block[BLOCK_BYTES];
};

static bool is_zip(struct span magic)
{
    return span_starts(magic, "PK\3\4");
}

bool container_recognise(struct span magic)
{
    /* The NUL that ends a member's name tells a tar from text that happens to hold the word. */
    return is_zip(magic) || (span_starts(span_from(magic, TAR_MAGIC_AT), "ustar") &&
                             memchr(magic.at, '\0', TAR_MAGIC_AT));
}

/* False at the end, or at a fault. */
static bool has_pending(struct container *container)
{
    if (container->pending.size || container->fault)
        return container->pending.size;
    ssize_t size;
    if (container->fd < 0) {
        size = (ssize_t)input_bytes(container->input, container->raw, sizeof container->raw);
        if (!size && (container->input->cut || container->input->failed))
            container->fault = "the compressed data is damaged or cut short";
    } else {
        size = TEMP_FAILURE_RETRY(read(container->fd, container->raw, sizeof container->raw));
        if (size < 0)
            container->fault = strerror(errno);
    }
    container->pending = (struct span){container->raw, (size_t)MAX(size, 0)};
    return size > 0;
}

static struct span take_raw(struct container *container)
{
    has_pending(container);
    struct span block = container->pending;
    container->pending.size = 0;
    return block;
}

/* libarchive's own gzip filter checks neither the CRC nor what follows it, and drops the good data
 * that precedes a fault, which is what tells in which member the fault lies. */
static struct span take_inflated(struct container *container)
{
    z_stream *gzip = &container->gzip;
    gzip->next_out = (Bytef *)container->inflated;
    gzip->avail_out = BLOCK_BYTES;
    while (gzip->avail_out == BLOCK_BYTES && !container->fault) {
        bool more = has_pending(container);
        if (container->gzip_ended && !more)
            break;
        if (container->gzip_ended)
            inflateReset(gzip);
        gzip->next_in = (Bytef *)container->pending.at;
        gzip->avail_in = (uInt)container->pending.size;
        int status = inflate(gzip, Z_NO_FLUSH);
        container->pending = (struct span){(const char *)gzip->next_in, gzip->avail_in};
        if (status != Z_OK && status != Z_STREAM_END)
            container->fault = container->gzip_ended ? "other data follows the end of the archive"
                               : more                ? "the compressed data is damaged"
                                                     : "the compressed data is cut short";
        container->gzip_ended = status == Z_STREAM_END;
    }
    return (struct span){container->inflated, BLOCK_BYTES - gzip->avail_out};
}

static la_ssize_t supply(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct container *container = context;
    struct span block = container->is_gzip ? take_inflated(container) : take_raw(container);
    *bytes = block.at;
    return (la_ssize_t)block.size;
}

static void fail(struct container *container)
{
    const char *cause = archive_error_string(container->archive);
    if (!container->failure)
        container->failure = container->fault ? container->fault : cause ? cause : "it is damaged";
}

static int open_tar(struct container *container)
{
    container->is_gzip = span_starts(container->pending, "\x1f\x8b");
    if (container->is_gzip && inflateInit2(&container->gzip, GZIP_WINDOW_BITS) != Z_OK)
        memory_exhausted();
    archive_read_support_filter_zstd(container->archive);
    archive_read_support_filter_xz(container->archive);
    archive_read_support_filter_bzip2(container->archive);
    archive_read_support_format_tar(container->archive);
    /* Reads on past the end mark, so that nothing can hide behind it. */
    archive_read_set_options(container->archive, "tar:read_concatenated_archives");
    return archive_read_open(container->archive, container, NULL, supply, NULL);
}

static uint64_t number_at(struct span record, size_t offset, size_t size)
{
    record = span_from(record, offset);
    return bytes_take_number(&record, size, false);
}

/* Whether the table of contents reaches up to the records that close the zip. `before` is all that
 * precedes the last record, `end`. Any zip may have zip64's records there, whose figures then hold.
 */
static bool table_fits(struct span before, struct span end)
{
    enum {
        TABLE_SIZE_AT = 12,
        TABLE_START_AT = 16,
        LOCATOR_BYTES = 20,
        LOCATOR_TARGET_AT = 8,
        WIDE_SIZE_AT = 4,
        WIDE_HEAD_BYTES = 12, /* The record's size leaves these out. */
        WIDE_TABLE_SIZE_AT = 40,
        WIDE_TABLE_START_AT = 48,
    };
    if (number_at(end, TABLE_START_AT, 4) + number_at(end, TABLE_SIZE_AT, 4) == before.size)
        return true;
    size_t locator_at = before.size - MIN(before.size, (size_t)LOCATOR_BYTES);
    struct span locator = span_from(before, locator_at);
    uint64_t wide_at = number_at(locator, LOCATOR_TARGET_AT, 8);
    struct span wide = span_from(span_head(before, locator_at), wide_at);
    return span_starts(locator, "PK\6\7") && span_starts(wide, "PK\6\6") &&
           WIDE_HEAD_BYTES + number_at(wide, WIDE_SIZE_AT, 8) == wide.size &&
           number_at(wide, WIDE_TABLE_START_AT, 8) + number_at(wide, WIDE_TABLE_SIZE_AT, 8) ==
               wide_at;
}

/* Whether the last record of a zip accounts for all that precedes and follows it. */
static bool zip_ends_properly(struct span zip)
{
    enum {
        COMMENT_SIZE_AT = 20,
        END_BYTES = 22,
    };
    for (size_t comment = 0; comment <= UINT16_MAX && END_BYTES + comment <= zip.size; comment++) {
        size_t end_at = zip.size - comment - END_BYTES;
        struct span end = span_from(zip, end_at);
        if (span_starts(end, "PK\5\6"))
            return number_at(end, COMMENT_SIZE_AT, 2) == comment &&
                   table_fits(span_head(zip, end_at), end);
    }
    return false;
}

/* A zip's table of contents is at its end, and a pipe cannot go back, so it is held whole. One that
 * lacks the table is read from the front, to find out how far it goes. */
static int open_zip(struct container *container)
{
    for (struct span block; (block = take_raw(container)).size;) {
        buffer_add(&container->zip, block);
        if (container->zip.size > LIMIT_HELD_BYTES) {
            container->fault = "it is larger than the limit of 1 GiB for a zip file";
            return ARCHIVE_FATAL;
        }
    }
    if (zip_ends_properly(buffer_span(&container->zip))) {
        archive_read_support_format_zip_seekable(container->archive);
    } else {
        container->fault = "the zip file is cut short, or has other data added";
        archive_read_support_format_zip_streamable(container->archive);
    }
    return archive_read_open_memory(container->archive, container->zip.at, container->zip.size);
}

struct container *container_open(int fd, struct input *input)
{
    struct container *container = memory_zeroed(1, sizeof *container);
    container->archive = memory_checked(archive_read_new());
    container->fd = fd;
    container->input = input;
    has_pending(container);
    if ((is_zip(container->pending) ? open_zip(container) : open_tar(container)) != ARCHIVE_OK)
        fail(container);
    return container;
}

struct archive_entry *container_next(struct container *container)
{
    struct archive_entry *entry;
    if (container->failure)
        return NULL;
    int status = archive_read_next_header(container->archive, &entry);
    if (status == ARCHIVE_OK)
        return entry;
    if (status != ARCHIVE_EOF || container->fault)
        fail(container);
    return NULL;
}

struct span container_read(struct container *container)
{
    la_ssize_t size = archive_read_data(container->archive, container->block, BLOCK_BYTES);
    if (size < 0)
        fail(container);
    return (struct span){container->block, (size_t)MAX(size, 0)};
}

const char *container_failure(const struct container *container)
{
    return container->failure;
}

void container_close(struct container *container)
{
    archive_read_free(container->archive);
    if (container->is_gzip)
        inflateEnd(&container->gzip);
    buffer_free(&container->zip);
    free(container);
}
