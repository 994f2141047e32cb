/* Plain bytes go straight to the caller. gzip goes through zlib, as libarchive neither checks its
 * CRC nor gives the last block of a stream that was cut. libarchive reads the other three. */
#include "parsers/input/stream.h"

#include "parsers/base/memory.h"

#include <archive.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    BLOCK_BYTES = 128 * 1024,
    MAGIC_BYTES = 4,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
};

#define ENDS_EARLY "its compressed data ends early"

struct stream {
    int fd;              /* -1 for memory, and once the file has ended. */
    struct span pending; /* Taken from the source and not yet used. */
    size_t (*read)(struct stream *stream, char *into, size_t room);
    z_stream gzip;
    bool between_members;
    struct archive *archive;
    struct span unpacked; /* Given by the archive and not yet passed on. */
    char *failure;
    bool ended, cut;
    char block[BLOCK_BYTES];
};

/* Keeps the first cause. Is 0, the size that a failed read gives. */
static size_t fail(struct stream *stream, const char *cause, bool cut)
{
    if (!stream->failure) {
        stream->failure = memory_string(cause);
        stream->cut = cut;
    }
    stream->ended = true;
    return 0;
}

static size_t read_file(struct stream *stream, char *into, size_t room)
{
    while (stream->fd >= 0) {
        ssize_t size = read(stream->fd, into, room);
        if (size > 0)
            return (size_t)size;
        if (size < 0 && errno == EINTR)
            continue;
        if (size < 0)
            fail(stream, strerror(errno), false);
        stream->fd = -1;
    }
    return 0;
}

/* Removes the next bytes of the source. They last until the next call. */
static struct span take_block(struct stream *stream)
{
    if (!stream->pending.size)
        return (struct span){stream->block, read_file(stream, stream->block, BLOCK_BYTES)};
    struct span block = span_head(stream->pending, BLOCK_BYTES);
    stream->pending = span_from(stream->pending, block.size);
    return block;
}

static size_t move_bytes(struct span *from, char *into, size_t room)
{
    struct span head = span_head(*from, room);
    memcpy(into, head.at, head.size);
    *from = span_from(*from, head.size);
    return head.size;
}

static size_t read_plain(struct stream *stream, char *into, size_t room)
{
    return stream->pending.size ? move_bytes(&stream->pending, into, room)
                                : read_file(stream, into, room);
}

/* Members that follow each other are one stream, and zeroes may pad its end. */
static size_t read_gzip(struct stream *stream, char *into, size_t room)
{
    z_stream *gzip = &stream->gzip;
    gzip->next_out = (Bytef *)into;
    gzip->avail_out = (uInt)MIN(room, UINT_MAX);
    while (gzip->next_out == (Bytef *)into) {
        if (!gzip->avail_in) {
            struct span block = take_block(stream);
            gzip->next_in = (const Bytef *)block.at;
            gzip->avail_in = (uInt)block.size;
        }
        if (stream->between_members && !gzip->avail_in)
            return 0;
        if (stream->between_members && !*gzip->next_in) {
            gzip->next_in++;
            gzip->avail_in--;
            continue;
        }
        int status = inflate(gzip, Z_NO_FLUSH);
        stream->between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(gzip);
        else if (status == Z_MEM_ERROR)
            memory_exhausted();
        else if (status == Z_BUF_ERROR)
            return fail(stream, ENDS_EARLY, true);
        else if (status != Z_OK)
            return fail(stream, "its gzip data is damaged; fetch or compress the file again",
                        false);
    }
    return (size_t)(gzip->next_out - (Bytef *)into);
}

static la_ssize_t feed_archive(struct archive *archive, void *stream, const void **bytes)
{
    (void)archive;
    struct span block = take_block(stream);
    *bytes = block.at;
    return (la_ssize_t)block.size;
}

/* Only libarchive's wording tells data that ends early from data that is wrong. */
static size_t fail_in_archive(struct stream *stream)
{
    const char *cause = archive_error_string(stream->archive);
    if (cause && (strcasestr(cause, "truncated") || strstr(cause, "No progress")))
        return fail(stream, ENDS_EARLY, true);
    return fail(stream, "its compressed data is damaged; fetch or compress the file again", false);
}

/* By blocks, as archive_read_data throws away what it has gathered when it meets a failure. */
static size_t read_archive(struct stream *stream, char *into, size_t room)
{
    while (!stream->unpacked.size) {
        const void *block;
        size_t size;
        la_int64_t offset;
        int status = archive_read_data_block(stream->archive, &block, &size, &offset);
        if (status != ARCHIVE_OK)
            return status == ARCHIVE_EOF ? 0 : fail_in_archive(stream);
        stream->unpacked = (struct span){block, size};
    }
    return move_bytes(&stream->unpacked, into, room);
}

static void open_archive(struct stream *stream)
{
    struct archive *archive = stream->archive = memory_checked(archive_read_new());
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    stream->read = read_archive;
    struct archive_entry *entry;
    int status = archive_read_open(archive, stream, NULL, feed_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status == ARCHIVE_EOF)
        stream->ended = true;
    else if (status < ARCHIVE_WARN)
        fail_in_archive(stream);
}

static struct stream *start(struct stream *stream)
{
    /* xz, bzip2, zstd, and the skippable frame that pzstd starts with. */
    static const char *const magics[] = {"\xfd\x37zX", "BZh", "\x28\xb5\x2f\xfd", "P*M\x18"};
    stream->read = read_plain;
    if (span_starts(stream->pending, "\x1f\x8b")) {
        stream->read = read_gzip;
        if (inflateInit2(&stream->gzip, GZIP_WINDOW_BITS) != Z_OK)
            memory_exhausted();
    }
    for (size_t i = 0; i < COUNT_OF(magics) && stream->read == read_plain; i++)
        if (span_starts(stream->pending, magics[i]))
            open_archive(stream);
    return stream;
}

struct stream *stream_from_fd(int fd)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->fd = fd;
    size_t size = 0;
    while (size < MAGIC_BYTES && stream->fd >= 0)
        size += read_file(stream, stream->block + size, MAGIC_BYTES - size);
    stream->pending = (struct span){stream->block, size};
    return start(stream);
}

struct stream *stream_from_memory(struct span bytes)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->fd = -1;
    stream->pending = bytes.size ? bytes : SPAN("");
    return start(stream);
}

size_t stream_read(struct stream *stream, char *into, size_t room)
{
    size_t size = stream->ended ? 0 : stream->read(stream, into, room);
    stream->ended |= !size;
    return size;
}

const char *stream_failure(const struct stream *stream)
{
    return stream->failure;
}

bool stream_was_cut(const struct stream *stream)
{
    return stream->cut;
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    if (stream->read == read_gzip)
        inflateEnd(&stream->gzip);
    archive_read_free(stream->archive);
    free(stream->failure);
    free(stream);
}
