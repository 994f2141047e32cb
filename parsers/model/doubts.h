/* doubts.h: what may make a profile's figures, or a source's text, differ from what really ran.
 * Doubts are saved with a run, and every view and gate reads the same list. */
#pragma once

#include "parsers/base/arena.h"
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

/* The evidence of broken stacks that were unwound well, but not far enough. */
#define DOUBT_TEXT_TOO_DEEP "most were cut at perf's limit of 127 frames"
#define DOUBT_TEXT_SHORT_COPY "most are deeper than perf's copy of the stack"
#define DOUBT_TEXT_NO_TABLES "most stop in code whose binary or unwind tables are missing"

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

/* What a figure, or a budget on it, rests on. */
enum doubt_reach {
    REACH_SELF = 1,    /* Totals, counters and self costs. */
    REACH_CALLERS = 2, /* Inclusive costs. */
};

/* Whether figures of that kind may be wrong by more than sampling makes them anyway. */
bool doubt_touches(const struct doubt *doubt, enum doubt_reach reach);
/* Whether the profile's inclusive costs are only lower bounds, for want of callers. */
bool doubts_bound_inclusive(const struct doubts *doubts);

const char *doubt_title(const struct doubt *doubt); /* "Lost samples" */
/* "perf lost 46% of its samples, so ...", with the evidence. It lives in the arena. */
const char *doubt_message(struct arena *arena, const struct doubt *doubt, const char *tool);
/* What to do about it, as a clause; or NULL. */
const char *doubt_advice(const struct doubt *doubt);

/* Why a source that was found may not be the text that ran. */
enum source_doubt {
    SOURCE_TRUSTED,
    SOURCE_NEWER,   /* Than the profile. */
    SOURCE_SHORTER, /* Than a line that the profile names. */
    SOURCE_UNLIKE,  /* It lacks the functions that the profile names, or some of its lines. */
};
