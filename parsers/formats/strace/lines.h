/* lines.h: one line of strace's output, taken apart. Spans point into the line. */
#pragma once

#include "parsers/base/span.h"

enum strace_kind {
    STRACE_OTHER,
    STRACE_CALL,    /* Its start, and perhaps its end too. */
    STRACE_RESUMED, /* The rest of a call that another line interrupted. */
    STRACE_FRAME,
    STRACE_EXIT,
    STRACE_SIGNAL,
    STRACE_MESSAGE, /* Of strace's own. */
};

enum strace_clock {
    STRACE_UNTIMED, /* Or in whole seconds, which is too coarse. */
    STRACE_TIME_OF_DAY,
    STRACE_SINCE_1970,
    STRACE_SINCE_LAST_LINE,
};

struct strace_line {
    enum strace_kind kind;
    uint32_t tid; /* Or 0. */
    struct span thread_name;
    enum strace_clock clock;
    int64_t time;           /* In ns. */
    struct span name, rest; /* Of a call, and what follows its name; or all of a frame's text. */
};

struct strace_line strace_line_of(struct span text);

struct strace_result {
    struct span text; /* From the value on. */
    bool is_timed;
    int64_t ns;
};

/* False unless the text ends as a finished call does. */
bool strace_result_of(struct span text, struct strace_result *result);
/* Whether the text ends as an interrupted call does. */
bool strace_is_unfinished(struct span text);
/* The thread whose attachment is announced anywhere in the text, or 0. */
uint32_t strace_attached_in(struct span text);

struct strace_frame {
    struct span object, symbol;
    uint64_t symbol_offset, offset;
};

/* False for what the unwinder says when it gives up. */
bool strace_frame_of(struct span text, struct strace_frame *frame);
