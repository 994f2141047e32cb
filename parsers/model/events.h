/* events.h: the catalogue of events: what a name means, and what can be derived from it.
 * All results are constants, or point into the argument. */
#pragma once

#include "parsers/model/producers.h"

enum event_role {
    ROLE_UNKNOWN,
    ROLE_CLOCK, /* perf's CPU time, whichever clock gave it. */
    ROLE_CYCLES,
    ROLE_INSTRUCTIONS,
    ROLE_SAMPLES,
    ROLE_ATTEMPTS, /* Accesses or branches, be they hits or misses. */
    ROLE_CACHE_MISSES,
    ROLE_MISPREDICTS,
    ROLE_HEAP,      /* It marks a profile of memory, which is no cost in time. */
    ROLE_HEAP_PEAK, /* That, of one moment of one process: inputs do not add up. */
};

/* Which of the figures at hand add up, across places and across shards. */
enum measure_kind {
    MEASURE_EVENT,
    MEASURE_SUM,     /* A weighted sum of events, so it adds up as they do. */
    MEASURE_PERCENT, /* One sum over another, which does not add up. */
    MEASURE_RATIO,
};

/* What one miss is taken to cost, in cycles. */
enum {
    PENALTY_NEAR = 10, /* In a first-level cache, or of a branch. */
    PENALTY_FAR = 100, /* In the last level. */
};

struct event_type {
    const char *name;
    enum event_role role;
    const char *meaning; /* Shown beside a name that does not speak for itself; or NULL. */
    const char *noun;    /* As in "40% of CPU time"; or NULL, if the meaning or the name will do. */
    const char *alias;   /* Or NULL. */
    const char *better;  /* Where this one comes first, the event that people want to see. */
    bool simulated;      /* Valgrind's: its name takes no modifiers, and it enters CEst. */

    /* These are for misses. */
    bool leads; /* Of a tool's misses, the one to show if there is room for only one. */
    int penalty;
    const char *tries;    /* The event that counts hits and misses alike, or NULL. */
    const char *attempts; /* What that counts: "reads". */
    const char *deeper;   /* Those of them that miss the last level too, or NULL. */
};

/* By name or alias, whatever the modifiers. An unknown name has ROLE_UNKNOWN and the name "". */
const struct event_type *event_type_of(struct span name);
/* Steps through the catalogue, starting from NULL. NULL after the last. */
const struct event_type *event_next_type(const struct event_type *type);
/* Whether a profile's name is, whatever its modifiers, the catalogue's `wanted`. */
bool event_is(const char *name, struct span wanted);
bool event_is_clock(struct span name);
/* A sampler of bytes takes a large block once, however many periods it spans. The number of periods
 * still bounds the error, but is no count to show. */
bool event_unit_tells_samples(const char *unit);
/* Whether two of perf's names have one PMU and the same modifiers, and so count the same code. */
bool event_scopes_agree(const char *a, const char *b);

/* One of perf's names, taken apart. Any part may be empty. */
struct event_spelling {
    struct span pmu, base, modifiers;
};

/* cycles:u    cpu_core/cycles/u    cpu_atom/cycles:Pu/    armv8_pmuv3_0/cycles/ */
struct event_spelling event_spelling_of(const char *name);
/* Whether its modifiers leave the kernel out. */
bool event_omits_kernel(const char *name);

/* Finds what a name stands for where no event has just that name, as perf's spelling depends on its
 * version, the user and the CPU. Set `wanted`, offer every event, and take event_chosen. */
struct event_choice {
    const char *wanted; /* It may start with its tool, as in "perf:cycles". */
    bool is_recorded; /* `wanted` comes from a profile, so the modifiers that it lacks count too. */
    const void *best;
    int likeness;
    bool is_tied;
};

void event_offer(struct event_choice *choice, const struct producer *producer, const char *name,
                 const void *token);

/* The token of the one best offer, or NULL. */
static inline const void *event_chosen(const struct event_choice *choice)
{
    return choice->is_tied ? NULL : choice->best;
}

/* The seconds in one unit of time, or 0 for any other unit. */
double event_seconds_per(const char *unit);

/* Hidden events of DHAT's, which only findings read. */
#define EVENT_END_BLOCKS "end-blocks"
#define EVENT_SHORT_LIVED_BLOCKS "short-lived-blocks"

/* Instructions plus each simulated miss at its penalty. */
#define EVENT_ESTIMATED_CYCLES "CEst"

enum ratio_use {
    RATIO_OF_PLACES = 1, /* Of costs that have a place in the code. */
    RATIO_OF_RUNS = 2,   /* Of whole-run counters. Each side is then one event. */
};

struct event_ratio {
    const char *name, *meaning;
    enum measure_kind kind;
    unsigned uses;            /* enum ratio_use */
    const char *over, *under; /* Events to sum, between spaces. All must be there. */
};

/* Steps through the ratios of one use in the order of outputs, as event_next_type does. */
const struct event_ratio *event_next_ratio(const struct event_ratio *ratio, enum ratio_use use);
