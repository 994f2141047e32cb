/* binaries.h: the inside of `struct symbols`: the binaries that are open, and what was said of
 * them.
 */
#pragma once

#include "annotate/symbols/elf/binary.h"
#include "annotate/symbols/resolve/addresses.h"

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
/* Says why the binary gave no lines, and what to do about it. */
void binaries_note_no_lines(struct symbols *symbols, const struct binary *binary);
