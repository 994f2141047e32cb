/* line_program.h: runs a unit's DWARF line program, versions 2 to 5. Does no I/O.
 *
 * libdw sorts all of a unit's rows into one table. The rows of a function that the linker dropped
 * start at address 0, and there they mix with those of real code in a position-independent binary.
 * So the rows are read here, and only the names of files come from libdw. */
#pragma once

#include "parsers/base/span.h"

struct address_range {
    uint64_t low, high;
    uint64_t file; /* As the unit numbers its files. */
    uint32_t line;
};

/* `bytes` start at the program's header. Reports each range of code that the linker kept, and
 * stops quietly at any damage. */
void line_program_run(struct span bytes, bool big_endian,
                      void (*report)(void *context, const struct address_range *range),
                      void *context);
