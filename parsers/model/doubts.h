/* doubts.h: what may make a profile's figures, or a source's text, differ from what really ran.
 * Doubts are saved with a run, and every view and gate reads the same list. */
#pragma once

#include "parsers/base/array.h"

#include <stdbool.h>

enum doubt_kind {
    DOUBT_PARTIAL,       /* The input, or the run, was cut short. */
    DOUBT_SKIPPED_LINES, /* `count` lines of the input were not understood. */
    DOUBT_LOST_SAMPLES,  /* `count` out of `whole` samples were dropped. */
    DOUBT_BROKEN_STACKS, /* `count` out of `whole` stacks reach no root. */
    DOUBT_FAILED,        /* The program, or a process that it started, did not end well. */
    DOUBT_UNSEEN_WORK,   /* A process did work that the profiler did not see. */
    DOUBT_COUNTED_TWICE, /* A child started with its parent's counts. */
    DOUBT_STOPPED,       /* The user ended the recording while the program ran. */
};

struct doubt {
    enum doubt_kind kind;
    const char *text; /* The evidence, or "". Text of the profile. */
    uint64_t count, whole;
};

/* At most one of each kind, in the order of the kinds. */
struct doubts {
    struct doubt *at;
    uint32_t count, capacity;
};

/* The counts of two doubts of one kind add up. Of their texts, the one that sorts first stays, so
 * that the order of the inputs does not matter. */
void doubts_add(struct doubts *doubts, struct doubt doubt);
const struct doubt *doubts_find(const struct doubts *doubts, enum doubt_kind kind); /* Or NULL. */

/* Why a source that was found may not be the text that ran. */
enum source_doubt {
    SOURCE_TRUSTED,
    SOURCE_NEWER,   /* Than the profile. */
    SOURCE_SHORTER, /* Than a line that the profile names. */
    SOURCE_UNLIKE,  /* It lacks the functions that the profile names, or some of its lines. */
};
