/* lines.h: lines from a file, a pipe or memory, however they were compressed or encoded.
 *
 * Lines are handed out in place, from large blocks. Whatever is returned lasts until the next call
 * on the input. A failure is reported to the diag once, sets `failed`, and looks like the end. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/base/diag.h"

struct input {
    const char *name; /* For messages. */
    struct diag *diag;
    int64_t modified_at; /* In ns since 1970, or 0 if this is not a regular file. */
    uint64_t line;       /* The number of the line last returned. */
    bool unterminated;   /* The input's last line has been reached, and has no line end. */
    bool cut;            /* Compressed data ended early. The unfinished line is left out. */
    bool failed;
    bool one_thread; /* The caller may set this, so that no reader starts a second thread. */

    /* Whole lines not yet returned, the last ending in '\n'. A reader that scans them itself
     * moves `next` past each line and adds to `line`, and calls input_refill when they meet. */
    const char *next, *end;

    struct input_state *state;
};

/* "-" is standard input. NULL, with a message, if the file cannot be opened. */
struct input *input_open(const char *path, struct diag *diag);
/* These borrow the descriptor or bytes until the input is closed. */
struct input *input_from_fd(int fd, const char *name, struct diag *diag);
struct input *input_from_memory(struct span bytes, const char *name, struct diag *diag);
void input_close(struct input *input); /* Accepts NULL. */

/* For when `next` has reached `end`. False at the end of the input. */
bool input_refill(struct input *input);

/* The next line, without its LF or CRLF; or its CR, where most of the first lines end in that.
 * The byte after it can be read, and is '\r' or '\n'. */
static inline bool input_line(struct input *input, struct span *line)
{
    if (input->next == input->end && !input_refill(input))
        return false;
    const char *stop = memchr(input->next, '\n', (size_t)(input->end - input->next));
    *line = span_between(input->next, stop);
    while (line->size && line->at[line->size - 1] == '\r')
        line->size--;
    input->next = stop + 1;
    input->line++;
    return true;
}

/* Adds all the lines that are left, each with an LF. False, with a message, if reading fails or
 * they pass the limit of a source file's size. */
bool input_whole(struct input *input, struct buffer *text);

/* What comes next, without consuming it: all of it, or 256 KiB and at least one whole line. */
struct span input_peek(struct input *input);
/* The same for the first few bytes only, which suits binary data. */
struct span input_peek_magic(struct input *input);

/* For binary formats, in place of input_line. Fewer than `size` bytes only at the end. */
size_t input_bytes(struct input *input, void *into, size_t size);

/* Has `report` called with the count of bytes so far, after each block that is read. */
void input_watch(struct input *input, void (*report)(void *context, uint64_t bytes), void *context);
