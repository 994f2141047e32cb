/* program.h: finds the program that wrote a gmon.out. */
#pragma once

#include "annotate/symbols/resolve/binaries.h"
#include "parsers/formats/gprof/gmon.h"
#include "parsers/input/lines.h"

/* The --binary that fits, or else the one executable beside `path` that does. `symbols` owns it.
 * NULL, with the reason, if there is none: another build's symbols would misname everything. */
struct binary *gmon_find_program(struct symbols *symbols, const struct gmon *gmon,
                                 const struct input *input, const char *path);
