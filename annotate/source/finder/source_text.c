#include "annotate/source/finder/source_text.h"

#include "annotate/host/files.h"
#include "parsers/base/limits.h"
#include "parsers/base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

static uint32_t take_unit(struct span *text, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)text->at;
    uint32_t unit = text->size < 2 ? REPLACEMENT_CHARACTER
                                   : (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
    *text = span_from(*text, 2);
    return unit;
}

static void add_utf16(struct buffer *out, struct span text, bool big_endian)
{
    while (text.size) {
        uint32_t character = take_unit(&text, big_endian);
        if (character >> 11 == 0xd800 >> 11) {
            struct span after = text;
            uint32_t low = take_unit(&after, big_endian);
            bool paired = character < 0xdc00 && low >> 10 == 0xdc00 >> 10;
            character = paired ? 0x10000 + ((character & 0x3ff) << 10 | (low & 0x3ff))
                               : REPLACEMENT_CHARACTER;
            text = paired ? after : text;
        }
        utf8_add(out, character);
    }
}

/* Bytes that are not UTF-8 are taken for Windows-1252, which is Latin-1 with these from 0x80. */
static void add_legacy(struct buffer *out, struct span text)
{
    static const uint16_t windows[] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
    };
    while (text.size) {
        uint32_t character = utf8_take(&text);
        utf8_add(out, character - 0x80 < COUNT_OF(windows) ? windows[character - 0x80] : character);
    }
}

static void decode(struct buffer *out, struct span text)
{
    if (span_take(&text, "\xff\xfe")) {
        add_utf16(out, text, false);
    } else if (span_take(&text, "\xfe\xff")) {
        add_utf16(out, text, true);
    } else {
        span_take(&text, "\xef\xbb\xbf");
        (utf8_valid(text) ? buffer_add : add_legacy)(out, text);
    }
}

/* GCC and Clang end a line at LF, at CRLF and at a lone CR. */
static void unify_line_ends(struct buffer *text)
{
    char *to = memchr(buffer_string(text), '\r', text->size);
    if (!to)
        return;
    for (const char *from = to; from < text->at + text->size; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    text->size = (size_t)(to - text->at);
}

static uint32_t count_lines(struct span text)
{
    uint32_t count = 0;
    for (struct span line; span_take_line(&text, &line);)
        count++;
    return count;
}

static const char *read_bytes(int fd, struct buffer *bytes, int64_t *modified)
{
    _Static_assert(LIMIT_SOURCE_BYTES == 64 << 20, "the phrase below names the limit");
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return "not a regular file";
    if (status.st_size > LIMIT_SOURCE_BYTES)
        return "larger than the source size limit of 64 MiB";
    *modified = file_modified_at(&status);
    /* The kernel's files, as under /proc, claim to be empty and hold secrets. */
    return !status.st_size || file_read_all(fd, LIMIT_SOURCE_BYTES, bytes) ? NULL
                                                                           : "cannot be read";
}

struct source_text source_text_read(const char *path)
{
    struct source_text text = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        text.problem = errno == EACCES ? "cannot be read: permission denied" : "cannot be read";
        return text;
    }
    struct buffer raw = {0};
    text.problem = read_bytes(fd, &raw, &text.modified);
    close(fd);
    decode(&text.bytes, buffer_span(&raw));
    buffer_free(&raw);
    unify_line_ends(&text.bytes);
    if (!text.problem && strlen(buffer_string(&text.bytes)) != text.bytes.size)
        text.problem = "not a text file";
    text.lines = count_lines(buffer_span(&text.bytes));
    return text;
}
