/* diag.h: messages for the user. Modules report here; commands choose the exit status.
 * All zeroes is a diag that keeps its messages and prints none. Not for use by several threads. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

#include <stdio.h>

enum severity {
    SEVERITY_NOTE,    /* Advice. The result is whole and right. */
    SEVERITY_WARNING, /* The result may mislead. --strict makes this exit status 2. */
    SEVERITY_ERROR,   /* There is no result. */
};

struct message {
    enum severity severity;
    const char *file; /* Or NULL. */
    uint64_t line;    /* Or 0. */
    const char *text;
};

struct diag {
    FILE *stream; /* Borrowed. Receives "linelight: FILE:LINE: cause" as each message arrives. */
    ARRAY(struct message) messages;
    uint32_t warnings, errors;
    struct arena arena;
};

/* `file` may be NULL and `line` 0. Control characters in either text are printed as spaces. */
void diag_vreport(struct diag *diag, enum severity severity, const char *file, uint64_t line,
                  const char *format, va_list arguments) PRINTF_LIKE(5, 0);
void diag_report(struct diag *diag, enum severity severity, const char *file, uint64_t line,
                 const char *format, ...) PRINTF_LIKE(5, 6);

#define diag_note(diag, file, line, ...) diag_report(diag, SEVERITY_NOTE, file, line, __VA_ARGS__)
#define diag_warning(diag, file, line, ...)                                                        \
    diag_report(diag, SEVERITY_WARNING, file, line, __VA_ARGS__)
/* Is false, so that a function can report and fail in one statement. */
#define diag_error(diag, file, line, ...)                                                          \
    (diag_report(diag, SEVERITY_ERROR, file, line, __VA_ARGS__), diag_failed())

static inline bool diag_failed(void)
{
    return false;
}

void diag_free(struct diag *diag);
