/* owners.h: tells the user's code from the system's, and what the system's is for. */
#pragma once

#include "annotate/analysis/tally/tables.h"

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

/* A function with a purpose lends it to all that it calls. */
static inline bool is_purpose(enum cause cause)
{
    return cause >= CAUSE_ALLOCATION;
}

struct owners {
    const struct tally *tally;
    enum cause *causes; /* By function. */
    /* By function. Tools pick different names for a library's function: those share a number here,
     * which is below the count of functions. NO_ID for the user's functions and the kernel's. */
    uint32_t *aliases;
    bool *system_files;
};

/* Borrows the tally. Release the result with owners_free. */
struct owners owners_of(const struct tally *tally);
void owners_free(struct owners *owners);

static inline bool is_own_line(const struct owners *owners, uint32_t line)
{
    return line != UNKNOWN && !owners->system_files[owners->tally->lines.at[line].file];
}
