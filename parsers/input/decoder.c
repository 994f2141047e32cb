#include "parsers/input/decoder.h"

#include "parsers/base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

struct decoder {
    struct stream *stream;
    bool converts;
    iconv_t converter;
    char raw[16 * 1024];
    struct span pending; /* In `raw`: read from the stream and not yet passed on. */
};

static bool read_more(struct decoder *decoder)
{
    size_t kept = decoder->pending.size;
    memmove(decoder->raw, decoder->pending.at, kept);
    size_t added = stream_read(decoder->stream, decoder->raw + kept, sizeof decoder->raw - kept);
    decoder->pending = (struct span){decoder->raw, kept + added};
    return added > 0;
}

struct decoder *decoder_new(struct stream *stream)
{
    struct decoder *decoder = memory_zeroed(1, sizeof *decoder);
    decoder->stream = stream;
    decoder->pending.at = decoder->raw;
    while (decoder->pending.size < 3 && read_more(decoder))
        continue;
    const char *encoding = NULL;
    if (span_take(&decoder->pending, "\xff\xfe"))
        encoding = "UTF-16LE";
    else if (span_take(&decoder->pending, "\xfe\xff"))
        encoding = "UTF-16BE";
    else
        span_take(&decoder->pending, "\xef\xbb\xbf");
    if (encoding) {
        decoder->converter = iconv_open("UTF-8", encoding);
        decoder->converts = (intptr_t)decoder->converter != -1;
    }
    return decoder;
}

static size_t convert(struct decoder *decoder, char *into, size_t room)
{
    for (;;) {
        char *from = decoder->raw + (decoder->pending.at - decoder->raw), *to = into;
        size_t status = iconv(decoder->converter, &from, &decoder->pending.size, &to, &room);
        decoder->pending.at = from;
        if (to != into)
            return (size_t)(to - into);
        if (status == (size_t)-1 && errno == EILSEQ) {
            decoder->pending = span_from(decoder->pending, 2);
            *into = '?';
            return 1;
        }
        if (!read_more(decoder))
            return 0;
    }
}

size_t decoder_read(struct decoder *decoder, char *into, size_t room)
{
    if (decoder->converts)
        return convert(decoder, into, room);
    struct span head = span_head(decoder->pending, room);
    if (!head.size)
        return stream_read(decoder->stream, into, room);
    memcpy(into, head.at, head.size);
    decoder->pending = span_from(decoder->pending, head.size);
    return head.size;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder && decoder->converts)
        iconv_close(decoder->converter);
    free(decoder);
}
