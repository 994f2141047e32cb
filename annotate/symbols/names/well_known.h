/* well_known.h: what the system's functions are there for, as far as their names tell. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

enum cause {
    CAUSE_OWN,
    CAUSE_LIBRARY, /* For none of the purposes below. */
    CAUSE_KERNEL,  /* The same. */
    CAUSE_NO_SYMBOLS,
    CAUSE_ALLOCATION,
    CAUSE_IO,
    CAUSE_PAGE_FAULTS,
    CAUSE_INSTRUMENTATION,
    CAUSE_START_UP, /* And exit. */
    CAUSE_COUNT,
};

/* All zeroes to begin with. Release it with well_known_free. */
struct well_known {
    ARRAY(struct known_name) names;
    struct arena arena;
};

/* What glibc's many names for one function share: "write" for __GI___libc_write. It lives as long
 * as `known` and the argument do. */
struct span well_known_bare(struct well_known *known, const char *raw_name);

/* CAUSE_OWN if the name tells nothing. Where `object` is "", as in folded stacks, the kernel's
 * names count whatever `in_kernel` says. */
enum cause well_known_cause(struct well_known *known, struct span bare, bool in_kernel,
                            const char *object);

void well_known_free(struct well_known *known);
