#include "annotate/source/finder/source_text.h"

#include "annotate/host/files.h"
#include "parsers/base/limits.h"
#include "parsers/input/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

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
    decoder_add_text(&text.bytes, buffer_span(&raw));
    buffer_free(&raw);
    if (!text.problem && strlen(buffer_string(&text.bytes)) != text.bytes.size)
        text.problem = "not a text file";
    text.lines = count_lines(buffer_span(&text.bytes));
    return text;
}
