/* addresses.h: what binaries add to a profile: lines, inline chains and instructions.
 * Nothing is looked up over the network. */
#pragma once

#include "parsers/input/lines.h"
#include "parsers/model/profile.h"

struct symbols; /* The binaries opened so far, which several inputs can share. */

struct symbols_options {
    struct string_list binaries; /* From --binary. Borrowed. */
    bool old_side;               /* They are from --old-binary, and messages should say so. */
    bool disassemble;            /* Fill in `instructions` for each address that has cost. */
    unsigned jobs;               /* Threads that may be used; at least 1. */
};

/* NULL, with a message, if a named binary cannot be read. Borrows the diag until it is closed. */
struct symbols *symbols_open(const struct symbols_options *options, struct diag *diag);
void symbols_close(struct symbols *symbols); /* Accepts NULL. */

/* Gives each location that has an address and no line its file, line and inline chain. Where a
 * binary is missing, stripped or not the profiled one, it says so and leaves those as they are. */
void symbols_resolve(struct symbols *symbols, struct profile *profile);

/* Whether these first bytes are those of a gmon.out, or of a perf.data. */
bool is_gmon(struct span magic);
bool is_perf_data(struct span magic);

/* Each reads the input, whose `path` may be "-". The caller frees the profile, and passes it to
 * symbols_resolve like any other. NULL, with a message, on failure. */
struct profile *gmon_read(struct symbols *symbols, struct input *input, const char *path);
struct profile *perf_data_read(struct input *input, const char *path, enum detail detail);
