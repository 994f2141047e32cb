/* script.h: reads a perf.data that the native reader does not handle, by having perf print it. */
#pragma once

#include "annotate/load/formats.h"

/* `path` is for perf to open, and `reason` completes "it holds ...". The caller frees the profile.
 * NULL, with a message, on failure. */
struct profile *script_read(struct input *input, const char *path,
                            const struct format_request *request, const char *reason);
