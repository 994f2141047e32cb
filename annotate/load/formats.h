/* formats.h: reads a profile in any text format, which it knows by content. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/profile.h"

/* Reads the input to its end. `format_name` skips detection, unless it is NULL. The caller frees
 * the profile. NULL, with a message, if the input is not a profile or is malformed. */
struct profile *formats_read(struct input *input, const char *format_name, enum detail detail);

/* Whether the start of the input is in one of the formats. Consumes only what precedes content. */
bool formats_recognise(struct input *input);

/* The name of each format in turn, from 0; then NULL. */
const char *formats_name(size_t position);
