/* producers.h: the profilers that write our inputs, as data. Other code asks what a profile's
 * producer can do, and never which one it is. */
#pragma once

#include "parsers/base/span.h"

enum producer_trait {
    /* It records every call with its cost, so a function without arcs spent nothing in callees. */
    TRAIT_EVERY_CALL = 1 << 0,
    /* Its addresses are those of every instruction that ran, and come with their lines. */
    TRAIT_EVERY_INSTRUCTION = 1 << 1,
    /* Its addresses have no lines, or worse ones than the binary gives. */
    TRAIT_NEEDS_LINES = 1 << 2,
    /* It can write addresses alone, so that even its functions' names come from the binary. */
    TRAIT_NEEDS_NAMES = 1 << 3,
    TRAIT_OMITS_PARAMETERS = 1 << 4, /* From the names of C++ functions. */
    TRAIT_SPLITS_FUNCTIONS =
        1 << 5,                    /* It lists a function again under each file that it inlines. */
    TRAIT_SEES_SYSTEM = 1 << 6,    /* It samples a real run, with libraries and the kernel. */
    TRAIT_SEES_PROGRAM = 1 << 7,   /* It samples a real run, but only the program's own code. */
    TRAIT_WHOLE_RUNS = 1 << 8,     /* It has counters, and no places. */
    TRAIT_QUOTES_SOURCE = 1 << 9,  /* Its text is part of the input, and a title is its function. */
    TRAIT_BASE_NAMES = 1 << 10,    /* It may drop the start of paths, even of the system's. */
    TRAIT_NEAREST_NAMES = 1 << 11, /* It names the symbol before an address, however far. */
    TRAIT_TIMES_CALLS = 1 << 12,   /* It measures waiting, which is no cost in CPU time. */
};

/* What the line of a function's record is, the least reliable first. */
enum function_start {
    START_UNKNOWN,
    START_LOWEST,   /* Of those with cost. It may belong to something that was inlined. */
    START_ENTRY,    /* That of its first instruction. */
    START_DECLARED, /* From debug information. */
};

/* Known by its address. Any text but the name may be NULL. */
struct producer {
    const char *name; /* Part of the archive's format, and of every output for scripts. */
    unsigned traits;
    enum function_start start;
    const char *line_advice;   /* A sentence for a profile that has no lines. */
    const char *stack_advice;  /* How to record calls. */
    const char *inline_advice; /* How to record what lets inlined code find its caller. */
    const char *assumption;    /* What a verdict on a change takes for granted. */
};

/* Each in turn from 0, the one that knows most about functions first; then NULL. */
const struct producer *producer_at(size_t position);
const struct producer *producer_find(struct span name); /* Or NULL. */

static inline const struct producer *producer_named(const char *name)
{
    return producer_find(span_of(name));
}

/* Whether it has any of the traits. */
static inline bool producer_has(const struct producer *producer, unsigned traits)
{
    return producer->traits & traits;
}

/* Whether the text names one of its events: as "Ir", or if `qualified`, as "callgrind:Ir". */
bool producer_names_event(const char *text, bool qualified, const struct producer *producer,
                          const char *event);
