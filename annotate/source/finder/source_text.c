#include "annotate/source/finder/source_text.h"

#include "annotate/host/files.h"
#include "annotate/source/text_lines.h"
#include "parsers/base/limits.h"
#include "parsers/input/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    MOST_LINES = 4000000
};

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
    text.lines = text_count_lines(buffer_span(&text.bytes));
    if (!text.problem && text.lines > MOST_LINES)
        text.problem = "longer than the source limit of 4 million lines";
    return text;
}
