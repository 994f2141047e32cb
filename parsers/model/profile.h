/* profile.h: what one profiler measured. Readers fill it through builder.h.
 *
 * A profile owns all of its records and text. Records refer to each other by index, and index 0 of
 * objects, files, functions and locations is the unknown one. Text is never NULL unless a field
 * says so: what is unknown is "". */
#pragma once

#include "parsers/base/decimal.h"
#include "parsers/base/strings.h"
#include "parsers/model/costs.h"
#include "parsers/model/doubts.h"
#include "parsers/model/producers.h"

#define UNKNOWN 0U
/* The name of code that perf could place in an object, but not in a function. */
#define UNKNOWN_SYMBOL "[unknown]"

/* The least that a reader must keep. Keeping less than the input holds saves time and memory. */
enum detail {
    DETAIL_FUNCTIONS, /* Functions, their arcs, and the file of each cost. */
    DETAIL_LINES,
    DETAIL_INSTRUCTIONS,
};

enum event_kind {
    EVENT_EXACT,
    EVENT_SAMPLED,
};

struct event {
    const char *name, *unit;
    enum event_kind kind;
    int scale; /* A count of 1250 at scale 3 means 1.25. */

    /* How many samples stand behind a sampled cost: another event of the profile counts them, or
     * else each stands for `period` units. With neither, the number is unknown. */
    uint32_t sample_counter; /* An event index, which may be this event's own; or NO_ID. */
    double period;           /* In `unit`, whatever the scale; or 0. */
    bool hidden;             /* It only counts samples, or is evidence for findings. */

    int64_t total;      /* The sum of self costs. */
    uint64_t magnitude; /* The sum of their sizes. As it fits in 63 bits, so does any subtotal. */
};

struct object {
    const char *path;
    const char *build_id; /* Lower-case hexadecimal. */
};

enum source_state {
    SOURCE_NOT_SOUGHT,
    SOURCE_FOUND,
    SOURCE_MISSING,
    SOURCE_AMBIGUOUS,  /* Several files match equally well. */
    SOURCE_OUTSIDE,    /* It lies outside the source roots. */
    SOURCE_UNREADABLE, /* Too large, not text, or not permitted. */
};

struct source_file {
    const char *path; /* As the profile gives it. */
    enum source_state state;
    struct span text;      /* If found: UTF-8, with LF as the line end. */
    uint32_t lines_above;  /* Lines that precede `text`, when a line table quotes only a part. */
    const char *found_as;  /* If found on disk: the path from its source root. */
    const char *problem;   /* Why it is not shown, or, if found, why it may not be what ran. */
    bool declared_library; /* By --library. It is not saved. */
    enum source_doubt doubt;
    int64_t modified_at; /* In ns since 1970, if it was just found on disk; else 0. */
};

/* How code was compiled, in order of how much that distorts its profile. */
enum function_build {
    BUILD_USUAL, /* Or not known. */
    BUILD_UNOPTIMISED,
    BUILD_SANITIZED,
};

struct function {
    /* The key. */
    const char *name; /* As the profiler wrote it. */
    uint32_t file, object;
    uint32_t twin; /* Tells apart functions that agree in all else. Normally 0. */

    uint32_t line;         /* Where it starts in `file`, or 0. */
    bool declared_library; /* By --library. It is not saved. */
    uint8_t build;         /* enum function_build */
};

enum address_kind {
    ADDRESS_NONE,
    ADDRESS_LINKED,      /* As in the object's symbols and debug information. */
    ADDRESS_FILE_OFFSET, /* Into the object's file. */
    ADDRESS_RUN_TIME,    /* In a process whose mappings are unknown. */
    ADDRESS_EITHER,      /* One of the last two: perf's versions differ. */
};

enum location_flag {
    /* A caller's frame: the address follows the call, whose line is the one wanted. */
    LOCATION_RETURN_ADDRESS = 1,
    /* The function was already running further up the stack, as in callgrind's f'2. */
    LOCATION_REENTERED = 2,
    LOCATION_HAS_SYMBOL_OFFSET = 4,
};

/* All of it is the key. For inlined code, `function`, `file` and `line` are the innermost ones,
 * and `inlined_at` leads outwards, one location for each call, to the real function. */
struct location {
    uint64_t address;
    uint32_t function, file, line;
    uint32_t inlined_at; /* UNKNOWN if the code is not inlined. */
    uint32_t symbol_offset;
    uint16_t address_kind; /* enum address_kind */
    uint16_t flags;        /* enum location_flag */
};

struct arc {
    /* The key. */
    uint32_t site;     /* A location. UNKNOWN for calls whose caller was not recorded. */
    uint32_t callee;   /* A function. */
    uint32_t reenters; /* 1 if the callee was already running. */

    int64_t count;
};

#define ARC_KEY_SIZE (offsetof(struct arc, reenters) + sizeof(uint32_t))

/* `depth` locations in `profile.frames`, from `first` on, innermost first. */
struct stack {
    uint32_t first, depth;
};

/* Where and when a stack was seen. All of it is the key; set 0 says nothing. */
struct labels {
    const char *thread; /* Its name. */
    const char *others; /* The input's own labels, as lines of "key=value". */
    uint32_t pid, tid;
    uint64_t time; /* In ns from the start of the run, rounded down to `time_step`. */
};

/* The part of a stack's cost that has one set of labels. */
struct labelled {
    uint32_t stack; /* In a profile without stacks: a location, and the cost is its self cost. */
    uint32_t labels;
};

/* In ns from the start of the run. `to` is not in it, and is 0 if it has no end. */
struct time_window {
    uint64_t from, to;
};

/* What a command asks of a reader that can label costs. See labels.h. */
struct labelling {
    bool wanted;
    struct time_window window; /* Labels say exactly whether a cost lies in it. */
};

/* The size of something, such as the heap, at one moment. */
struct snapshot {
    int64_t time, value; /* In the units that FACT_SNAPSHOT_TIME and the first event give. */
};

struct jump {
    /* The key. */
    uint64_t target; /* An address of the same kind as the site's, or 0. */
    uint32_t site;
    uint32_t conditional;

    int64_t executed, taken;
};

struct instruction {
    /* The key. */
    uint64_t address; /* ADDRESS_LINKED. */
    uint32_t object;

    const char *text;
};

enum counter_state {
    COUNTER_COUNTED,
    COUNTER_NOT_COUNTED,
    COUNTER_NOT_SUPPORTED,
};

/* In bytes. `record` adds it where it can be told, and of several inputs the largest counts. */
#define COUNTER_PEAK_RESIDENT "peak-rss"

/* A figure for a whole run, with no place in the code. */
struct counter {
    uint32_t run; /* From 1. */
    const char *name, *unit;
    enum counter_state state;
    struct decimal value;
    double running_percent; /* Below 100 if the counter was shared and its count scaled up. */
    uint32_t repeats;       /* How many runs it sums up, if their spread is known; else 0. */
    double error_percent;   /* That spread, as the standard error of their mean. */
};

/* Something that the input says about itself. Any key may be used; these have a meaning. */
#define FACT_COMMAND "command"
#define FACT_CREATOR "creator" /* The profiler and its version. */
#define FACT_FILTER "filter"   /* The options that made this profile out of a whole one. */
#define FACT_PEAK "peak"       /* Which one `peak-bytes` is, where there were several. */
#define FACT_CPU "cpu"
/* Samples a second, where `record` chose that. Budgets count its samples at the standard rate. */
#define FACT_SAMPLING_RATE "sampling rate"
#define STANDARD_SAMPLING_RATE 9973
#define FACT_SNAPSHOT_TIME "time unit"
#define FACT_CACHE_SUFFIX " cache" /* "D1 cache", "LL cache": the simulated geometry. */

struct fact {
    const char *key, *value;
    uint32_t run; /* 0 if it holds for every run. */
};

struct profile {
    const struct producer *producer;
    enum detail detail;
    const char *origin;  /* The input's name, for messages. */
    int64_t recorded_at; /* When the input was written, in ns since 1970; or 0. */
    struct doubts doubts;
    bool saved;  /* It comes from a saved run: lines are resolved, and its sources came with it. */
    bool merged; /* It is the sum of several inputs, so its records are in no meaningful order. */
    bool inclusive_is_estimated; /* Shared out by call counts, as gprof does. */
    ARRAY(struct fact) facts;

    ARRAY(struct event) events;
    ARRAY(struct object) objects;
    ARRAY(struct source_file) files;
    ARRAY(struct function) functions;
    ARRAY(struct location) locations;

    struct costs self; /* By location. Holds the innermost frames of the stacks too. */

    ARRAY(struct arc) arcs;
    struct costs arc_costs; /* Inclusive, by arc. No rows if the input has only counts. */
    /* By function, where the input prints figures more precise than the sums of its arcs. */
    struct costs stated_inclusive;

    ARRAY(struct stack) stacks;
    struct id_list frames;
    struct costs stack_costs;
    /* Kept only when a command needs them. If there are any rows, they add up to the stacks. */
    ARRAY(struct labels) label_sets;
    ARRAY(struct labelled) labelled;
    struct costs labelled_costs;
    uint64_t time_step;         /* In ns; 0 if the labels have no times. */
    struct labelling labelling; /* It is not saved. */
    uint64_t clock_at_start;    /* While it is read. */

    ARRAY(struct snapshot) snapshots;

    ARRAY(struct jump) jumps;
    ARRAY(struct instruction) instructions;
    ARRAY(struct counter) counters;
    /* Once merged: where in `counters` each run starts that was the only one of its input. */
    struct id_list shard_starts;

    struct strings strings; /* Names, paths and other short text. */
    struct arena arena;     /* Source texts. */
    struct {
        struct index objects, files, functions, locations, arcs, stacks, jumps, instructions;
        struct index label_sets, labelled;
    } index;
    uint64_t call_count; /* Of all arcs. As it fits in 63 bits, so does any subtotal. */
};

/* The caller frees the profile. `origin` is copied. */
struct profile *profile_new(const struct producer *producer, enum detail detail,
                            const char *origin);
void profile_free(struct profile *profile); /* Accepts NULL. */

/* Whether its producer has any of the traits. */
static inline bool profile_has(const struct profile *profile, unsigned traits)
{
    return producer_has(profile->producer, traits);
}

/* Why part of the run is missing, or NULL if nothing is. */
const char *profile_partial(const struct profile *profile);
uint64_t profile_skipped_lines(const struct profile *profile);

/* The index of the event that is not hidden and has this name, or NO_ID. */
uint32_t profile_find_event(const struct profile *profile, struct span name);
/* The first value under the key, or NULL. */
const char *profile_fact(const struct profile *profile, const char *key);
/* The disassembly at a linked address, or NULL. */
const char *profile_instruction(const struct profile *profile, uint32_t object, uint64_t address);
/* Whether it has any cost, or any counter. */
bool profile_has_cost(const struct profile *profile);
/* The highest run number among the counters, and at least 1. */
uint32_t profile_run_count(const struct profile *profile);

/* Whether a source or a binary with this date was written after the run. */
static inline bool profile_predates(const struct profile *profile, int64_t modified_at)
{
    return profile->recorded_at && modified_at > profile->recorded_at;
}

/* The end of a location's inline chain, which lies in the real function. */
static inline const struct location *profile_outermost(const struct profile *profile, uint32_t id)
{
    const struct location *location = &profile->locations.at[id];
    while (location->inlined_at != UNKNOWN)
        location = &profile->locations.at[location->inlined_at];
    return location;
}

static inline uint32_t profile_real_function(const struct profile *profile, uint32_t location)
{
    return profile_outermost(profile, location)->function;
}

#define INSTRUCTION_KEY_SIZE (offsetof(struct instruction, object) + sizeof(uint32_t))
