/* formats.h: the table of formats. Reads a profile in any of them, which it knows by content. */
#pragma once

#include "annotate/symbols/resolve/addresses.h"
#include "parsers/input/lines.h"

struct format_request {
    const char *name; /* Skips the detection of text, unless it is NULL. See formats_check_name. */
    enum detail detail;
    /* Some binary formats need these, and are not tried without them. */
    struct symbols *symbols;
    const char *path; /* What the input was opened from, which may be "-". */
    struct labelling labelling;
};

/* Reads the input to its end. The caller frees the profile. NULL, with a message, if the input is
 * not a profile or is malformed. */
struct profile *formats_read(struct input *input, struct format_request request);

bool formats_is_binary(struct input *input); /* Consumes nothing. */
/* Whether the start of the input is in one of the formats. Consumes nothing. */
bool formats_recognise(struct input *input);

/* What is wrong with the name of a format, in the arena; or NULL. Accepts NULL. */
const char *formats_check_name(const char *name, struct arena *arena);
