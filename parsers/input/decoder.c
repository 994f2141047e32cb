#include "parsers/input/decoder.h"

#include "parsers/base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#define REPLACEMENT "\xef\xbf\xbd"

struct decoder {
    struct stream *stream;
    iconv_t converter; /* Or NULL. */
    char raw[16 * 1024];
    struct span pending; /* In `raw`: read from the stream and not yet passed on. */
};

static iconv_t open_converter(const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    return (intptr_t)converter == -1 ? NULL : converter;
}

/* Removes a byte-order mark, and returns the converter that it calls for, or NULL. */
static iconv_t take_mark(struct span *bytes)
{
    if (span_take(bytes, "\xff\xfe"))
        return open_converter("UTF-16LE");
    if (span_take(bytes, "\xfe\xff"))
        return open_converter("UTF-16BE");
    span_take(bytes, "\xef\xbb\xbf");
    return NULL;
}

/* Removes what it converts, and returns the size of the result: 0 if no character is whole.
 * `invalid` stands in for what is no character. */
static size_t convert(iconv_t converter, struct span *bytes, char *into, size_t room,
                      struct span invalid)
{
    char *from = (char *)bytes->at, *to = into;
    size_t status = iconv(converter, &from, &bytes->size, &to, &room);
    bytes->at = from;
    if (to != into || status != (size_t)-1 || errno != EILSEQ)
        return (size_t)(to - into);
    *bytes = span_from(*bytes, 2);
    memcpy(into, invalid.at, invalid.size);
    return invalid.size;
}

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
    decoder->converter = take_mark(&decoder->pending);
    return decoder;
}

size_t decoder_read(struct decoder *decoder, char *into, size_t room)
{
    while (decoder->converter) {
        size_t size = convert(decoder->converter, &decoder->pending, into, room, SPAN("?"));
        if (size || !read_more(decoder))
            return size;
    }
    struct span head = span_head(decoder->pending, room);
    if (!head.size)
        return stream_read(decoder->stream, into, room);
    memcpy(into, head.at, head.size);
    decoder->pending = span_from(decoder->pending, head.size);
    return head.size;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder && decoder->converter)
        iconv_close(decoder->converter);
    free(decoder);
}

static void add_converted(struct buffer *out, iconv_t converter, struct span bytes)
{
    enum {
        ROOM = 4096
    };
    for (size_t size = 1; bytes.size && size; out->size += size)
        size = convert(converter, &bytes, buffer_reserve(out, ROOM), ROOM, SPAN(REPLACEMENT));
    if (bytes.size)
        buffer_add_string(out, REPLACEMENT);
}

static void unify_line_ends(struct buffer *text)
{
    buffer_string(text);
    char *to = memchr(text->at, '\r', text->size);
    if (!to)
        return;
    for (const char *from = to; from < text->at + text->size; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    text->size = (size_t)(to - text->at);
}

void decoder_add_text(struct buffer *out, struct span bytes)
{
    iconv_t converter = take_mark(&bytes);
    if (converter) {
        add_converted(out, converter, bytes);
    } else if (utf8_valid(bytes) || !(converter = open_converter("WINDOWS-1252"))) {
        buffer_add(out, bytes);
    } else {
        /* A file that was edited on two systems holds both. */
        for (struct span rest = bytes; rest.size; bytes = rest) {
            uint32_t character = utf8_take(&rest);
            if (character >= 0x80 && rest.at == bytes.at + 1)
                add_converted(out, converter, span_head(bytes, 1));
            else
                utf8_add(out, character);
        }
    }
    if (converter)
        iconv_close(converter);
    unify_line_ends(out);
}
