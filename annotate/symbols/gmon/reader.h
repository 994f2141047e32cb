/* reader.h: a profile from a gmon.out and the program that wrote it. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"
#include "parsers/input/lines.h"

/* `path` may be "-". The caller frees the profile. NULL, with a message, on failure. */
struct profile *gmon_read(struct symbols *symbols, struct input *input, const char *path);
