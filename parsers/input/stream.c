#include "parsers/input/stream.h"

#include "parsers/base/memory.h"

#include <archive.h>
#include <stdlib.h>

enum {
    BLOCK_BYTES = 128 * 1024,
};

struct stream {
    struct archive *archive;
    char *failure;
    bool ended;
};

static struct stream *stream_new(void)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->archive = memory_checked(archive_read_new());
    archive_read_support_filter_gzip(stream->archive);
    archive_read_support_filter_xz(stream->archive);
    archive_read_support_filter_zstd(stream->archive);
    archive_read_support_filter_bzip2(stream->archive);
    archive_read_support_format_raw(stream->archive);
    archive_read_support_format_empty(stream->archive);
    return stream;
}

static void fail(struct stream *stream)
{
    const char *cause = archive_error_string(stream->archive);
    stream->failure = memory_string(cause ? cause : "the compressed data is damaged");
    stream->ended = true;
}

static struct stream *start(struct stream *stream, int status)
{
    struct archive_entry *entry;
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(stream->archive, &entry);
    if (status == ARCHIVE_EOF)
        stream->ended = true;
    else if (status < ARCHIVE_WARN)
        fail(stream);
    return stream;
}

struct stream *stream_from_fd(int fd)
{
    struct stream *stream = stream_new();
    return start(stream, archive_read_open_fd(stream->archive, fd, BLOCK_BYTES));
}

struct stream *stream_from_memory(struct span bytes)
{
    struct stream *stream = stream_new();
    return start(stream, archive_read_open_memory(stream->archive, bytes.at, bytes.size));
}

size_t stream_read(struct stream *stream, char *into, size_t room)
{
    if (stream->ended)
        return 0;
    la_ssize_t size = archive_read_data(stream->archive, into, room);
    if (size < 0)
        fail(stream);
    stream->ended = size <= 0;
    return size > 0 ? (size_t)size : 0;
}

const char *stream_failure(const struct stream *stream)
{
    return stream->failure;
}

bool stream_was_cut(const struct stream *stream)
{
    return stream->failure && strcasestr(stream->failure, "truncated");
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    archive_read_free(stream->archive);
    free(stream->failure);
    free(stream);
}
