/* limits.h: how large an input may be. Each is far above any real profile; past one, the input is
 * refused with a message that names the limit. */
#pragma once

enum {
    LIMIT_LINE_BYTES = 16 * 1024 * 1024, /* After decompression. */
    LIMIT_STACK_FRAMES = 100000,
    LIMIT_EVENTS = 256,      /* In one profile. */
    LIMIT_RUNS = 1000,       /* In one study. */
    LIMIT_REMARKS = 5000000, /* On loops and calls, in all inputs. */
    LIMIT_SOURCE_BYTES = 64 * 1024 * 1024,
    LIMIT_WHOLE_PROFILE_BYTES = 512 * 1024 * 1024, /* Of DHAT and pprof, which are held whole. */
    LIMIT_TEMPLATE_NESTING = 100,                  /* Sections and partials together. */
};
