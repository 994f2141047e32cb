/* binaries.h: the binaries that are open, which several inputs can share, and what was said of
 * them. Nothing is looked up over the network. */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "parsers/base/diag.h"
#include "parsers/model/profile.h"

struct symbols_options {
    struct string_list binaries; /* From --binary. Borrowed. */
    bool old_side;               /* They are from --old-binary, and messages should say so. */
    bool disassemble;            /* Fill in `instructions` for each address that has cost. */
    unsigned jobs;               /* Threads that may be used; at least 1. */
};

struct open_binary {
    struct binary *binary;
    bool named;    /* By --binary. */
    bool wanted;   /* An input needed a binary, and this one could have been it. */
    bool used;     /* It, or a copy of it, belongs to an input. */
    bool reported; /* A message has said that it does not fit. */
};

struct symbols {
    struct symbols_options options;
    struct diag *diag;
    ARRAY(struct open_binary) binaries; /* The named ones come first. */
    struct strings said;
};

/* NULL, with a message, if a named binary cannot be read. Borrows the diag until it is closed. */
struct symbols *symbols_open(const struct symbols_options *options, struct diag *diag);
void symbols_close(struct symbols *symbols); /* Accepts NULL. */

/* The option that names binaries, for messages. */
const char *binaries_option(const struct symbols *symbols);

/* Opens each file once. `symbols` owns the result. NULL, with the reason, on failure. */
struct binary *binaries_open(struct symbols *symbols, const char *path, const char **problem);

/* Notes that an input came from the binary, or that it was reported not to have. */
void binaries_mark_used(struct symbols *symbols, const struct binary *binary);
void binaries_mark_reported(struct symbols *symbols, const struct binary *binary);

/* Reports a message about a binary, unless an earlier input led to the same one. */
void binaries_say(struct symbols *symbols, enum severity severity, const char *path,
                  const char *format, ...) PRINTF_LIKE(4, 5);

/* Whether the file was written after the profile, and the warning for one that was. */
bool binaries_is_newer(const struct binary *binary, const struct profile *profile);
void binaries_warn_newer(struct symbols *symbols, const struct binary *binary,
                         const struct profile *profile);
/* Warns of its `debug_fault`, if it has one. */
void binaries_warn_of_fault(struct symbols *symbols, const struct binary *binary);
/* Says why the binary gave no lines, and what to do about it. */
void binaries_note_no_lines(struct symbols *symbols, const struct binary *binary);
