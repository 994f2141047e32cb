#include "parsers/input/lines.h"

#include "parsers/base/limits.h"
#include "parsers/input/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_BYTES = 256 * 1024,
    MAGIC_BYTES = 1024,
};

enum line_ends {
    LINE_ENDS_UNSEEN,
    LINE_ENDS_LF, /* Or CRLF. */
    LINE_ENDS_CR,
};

struct input_state {
    char *name;
    int owned_fd; /* Or -1. */
    struct stream *stream;
    struct decoder *decoder;
    struct buffer data; /* `next` and `end` point into this. */
    bool drained;
    enum line_ends line_ends;
    uint64_t bytes_read;
    void (*report)(void *context, uint64_t bytes);
    void *report_context;
};

static struct input *input_new(struct stream *stream, const char *name, struct diag *diag)
{
    struct input *input = memory_zeroed(1, sizeof *input);
    struct input_state *state = memory_zeroed(1, sizeof *state);
    state->name = memory_string(name);
    state->owned_fd = -1;
    state->stream = stream;
    state->decoder = decoder_new(stream);
    input->name = state->name;
    input->diag = diag;
    input->state = state;
    input->next = input->end = buffer_reserve(&state->data, 0);
    return input;
}

struct input *input_from_fd(int fd, const char *name, struct diag *diag)
{
    struct input *input = input_new(stream_from_fd(fd), name, diag);
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        input->modified_at =
            (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000U) + status.st_mtim.tv_nsec;
    return input;
}

struct input *input_from_memory(struct span bytes, const char *name, struct diag *diag)
{
    return input_new(stream_from_memory(bytes), name, diag);
}

struct input *input_open(const char *path, struct diag *diag)
{
    if (strcmp(path, "-") == 0)
        return input_from_fd(STDIN_FILENO, "standard input", diag);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(fd);
        fd = -1;
        errno = EISDIR;
    }
    if (fd < 0) {
        diag_report(diag, SEVERITY_ERROR, path, 0, "cannot open: %s", strerror(errno));
        return NULL;
    }
    struct input *input = input_from_fd(fd, path, diag);
    input->state->owned_fd = fd;
    return input;
}

void input_close(struct input *input)
{
    if (!input)
        return;
    AUTO_FREE struct input_state *state = input->state;
    decoder_free(state->decoder);
    stream_close(state->stream);
    if (state->owned_fd >= 0)
        close(state->owned_fd);
    buffer_free(&state->data);
    free(state->name);
    free(input);
}

void input_watch(struct input *input, void (*report)(void *context, uint64_t bytes), void *context)
{
    input->state->report = report;
    input->state->report_context = context;
}

static struct span unread(const struct input *input)
{
    return span_between(input->next, span_end(buffer_span(&input->state->data)));
}

static void note_end(struct input *input)
{
    struct input_state *state = input->state;
    const char *failure = stream_failure(state->stream);
    state->drained = true;
    input->cut = stream_was_cut(state->stream) && state->bytes_read;
    if (failure && !input->cut) {
        input->failed = true;
        diag_report(input->diag, SEVERITY_ERROR, input->name, 0, "cannot read: %s", failure);
    }
}

/* Reads until `wanted` bytes are unread or the input ends. Afterwards `end` equals `next`. */
static void gather(struct input *input, size_t wanted)
{
    struct input_state *state = input->state;
    struct span kept = unread(input);
    if (kept.size < wanted && !state->drained) {
        memmove(state->data.at, kept.at, kept.size);
        state->data.size = kept.size;
        /* The spare room is for a character that is not whole, and for a missing line end. */
        buffer_reserve(&state->data, wanted - kept.size + 8);
        input->next = state->data.at;
        while (state->data.size < wanted && !state->drained) {
            size_t size = decoder_read(state->decoder, state->data.at + state->data.size,
                                       wanted - state->data.size + 4);
            state->data.size += size;
            state->bytes_read += size;
            if (!size)
                note_end(input);
        }
        if (state->report)
            state->report(state->report_context, state->bytes_read);
    }
    input->end = input->next;
}

/* The next CR that is no part of a CRLF, or NULL. */
static const char *find_lone_cr(const char *at, const char *end)
{
    for (; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        if (at + 1 == end || at[1] != '\n')
            return at;
    return NULL;
}

/* A stray CR may be part of a name, and some shells end each line in CR CR LF. */
static enum line_ends judge_line_ends(struct span text)
{
    size_t lone_crs = 0, lfs = 0;
    const char *end = span_end(text);
    for (const char *at = text.at; (at = find_lone_cr(at, end)); at++)
        lone_crs += at + 1 < end && at[1] != '\r';
    for (struct span line; lfs <= lone_crs && span_take_line(&text, &line);)
        lfs += text.size > 0;
    return lone_crs > lfs ? LINE_ENDS_CR : LINE_ENDS_LF;
}

static void mend_line_ends(struct input *input)
{
    struct input_state *state = input->state;
    struct span text = unread(input);
    if (state->line_ends == LINE_ENDS_UNSEEN)
        state->line_ends = judge_line_ends(text);
    if (state->line_ends == LINE_ENDS_CR)
        for (const char *at = text.at; (at = find_lone_cr(at, span_end(text))); at++)
            state->data.at[at - state->data.at] = '\n';
}

/* Gathers a block that holds a line end, and returns the offset of the last one if it can. */
static size_t gather_lines(struct input *input)
{
    for (size_t wanted = BLOCK_BYTES; !input->failed; wanted *= 2) {
        gather(input, wanted);
        mend_line_ends(input);
        size_t last = span_find_last(unread(input), '\n');
        if (last != SPAN_NOT_FOUND || input->state->drained)
            return last;
        if (wanted >= LIMIT_LINE_BYTES) {
            input->failed = true;
            diag_report(input->diag, SEVERITY_ERROR, input->name, input->line + 1,
                        "the line is longer than the limit of %d MiB", LIMIT_LINE_BYTES >> 20);
        }
    }
    return SPAN_NOT_FOUND;
}

bool input_refill(struct input *input)
{
    size_t last = gather_lines(input);
    if (input->failed)
        return false;
    if (last == SPAN_NOT_FOUND) {
        last = unread(input).size;
        if (!last || input->cut)
            return false;
        struct buffer *data = &input->state->data;
        data->at[data->size++] = '\n';
        input->unterminated = true;
    }
    input->end = input->next + last + 1;
    return true;
}

bool input_whole(struct input *input, struct buffer *text)
{
    for (struct span line; input_line(input, &line);) {
        buffer_add(text, line);
        buffer_add_char(text, '\n');
        if (text->size > LIMIT_SOURCE_BYTES)
            return diag_error(input->diag, input->name, input->line,
                              "larger than the limit of %d MiB; pick out what is needed with grep",
                              LIMIT_SOURCE_BYTES >> 20);
    }
    return !input->failed;
}

struct span input_peek(struct input *input)
{
    size_t last = gather_lines(input);
    if (input->failed)
        return SPAN("");
    return input->state->drained && !input->cut ? unread(input)
                                                : span_head(unread(input), last + 1);
}

struct span input_peek_magic(struct input *input)
{
    gather(input, MAGIC_BYTES);
    return input->failed ? SPAN("") : unread(input);
}

size_t input_bytes(struct input *input, void *into, size_t size)
{
    size_t copied = 0;
    while (copied < size) {
        if (!unread(input).size)
            gather(input, BLOCK_BYTES);
        struct span part = span_head(unread(input), size - copied);
        if (!part.size || input->failed)
            break;
        memcpy((char *)into + copied, part.at, part.size);
        copied += part.size;
        input->next = input->end = span_end(part);
    }
    return copied;
}
