/* study.h: everything that a command was given: its runs, each with one profile for each
 * producer, and what is known of them. All zeroes is an empty study. It owns its profiles and its
 * text. */
#pragma once

#include "parsers/base/diag.h"
#include "parsers/model/annotations.h"
#include "parsers/model/profile.h"

/* Of a comparison. */
enum side {
    SIDE_OLD,
    SIDE_NEW,
    SIDES,
};

enum timing_clock {
    TIMING_CLOCK_UNKNOWN,
    TIMING_CLOCK_WALL,
    TIMING_CLOCK_CPU,
};

/* One measured time, or the mean of several where the input gives no more than that. */
struct timing {
    const char *label;
    enum timing_clock clock;
    double ms;
    double resolution_ms; /* The step of the last digit printed, or 0. */
    uint32_t runs;
    double stddev_ms;    /* Of those runs, if there are several. */
    const char *pairing; /* That of the saved run that it was taken from, or NULL. */
};

struct producer_version {
    const struct producer *producer;
    const char *text;
};

/* What `record` and `archive` note down. Text is NULL where it is unknown. */
struct provenance {
    const char *label;
    const char *date; /* ISO 8601, in UTC. */
    const char *command;
    const char *cpu;
    const char *commit;
    bool dirty;
    bool has_exit_status;
    int exit_status;
    const char *pairing; /* The same in two studies whose runs were recorded in turn. */
    ARRAY(struct producer_version) versions;
};

struct profiles {
    struct profile **at;
    uint32_t count, capacity;
};

/* Tells runs apart. Profiles under one key are shards, and add up. All zeroes is an only run. */
struct run_key {
    struct decimal size; /* Of the program's input; 0 if there is one size. */
    uint32_t repeat;     /* From 1; 0 if it was not repeated. */
};

struct study_run {
    struct run_key key;
    struct profiles profiles;
};

/* Sees each profile before it joins a study, and may change it. False leaves it out. */
struct study_door {
    bool (*admits)(void *context, struct run_key key, struct profile *profile);
    void *context;
    struct decimal size; /* For profiles that come without one. */
    bool skips_code;     /* A saved profile may come without its instructions and jumps. */
};

struct study {
    struct study_door door; /* Optional. */
    ARRAY(struct study_run) runs;
    /* What views show, in the order of the inputs: for each producer, its profile with the median
     * total among the runs of the largest size. They belong to those runs. */
    struct profiles profiles;
    ARRAY(struct timing) timings;
    struct annotations annotations;
    /* The program's sources and headers, with or without cost. Each has its text, and its path from
     * the source root as `path` and `found_as`. */
    ARRAY(struct source_file) own_files;
    struct provenance provenance;
    const char *filtered; /* A sentence on what filters did to it, or NULL. It is not saved. */
    const char *left_out; /* A clause on the tools that they took out whole, or NULL. */
    const char *notes;    /* The author's Markdown, or NULL. */
    struct arena arena;
    unsigned jobs; /* How many threads may work on it. 0 is as 1. */
};

/* Takes the profile, whatever the result, and adds it to that run's profile of the same producer if
 * there is one. False, with a message, if their events differ, a sum overflows, or there would be
 * more than LIMIT_RUNS. */
bool study_add_to_run(struct study *study, struct run_key key, struct profile *profile,
                      struct diag *diag);

static inline bool study_add(struct study *study, struct profile *profile, struct diag *diag)
{
    return study_add_to_run(study, (struct run_key){0}, profile, diag);
}

/* The profile shown for the producer, or the first whose producer has any of the traits; or NULL.
 */
struct profile *study_profile(const struct study *study, const struct producer *producer);
struct profile *study_profile_with(const struct study *study, unsigned traits);
/* Shown or not; or NULL. */
struct profile *study_profile_of_run(const struct study *study, struct run_key key,
                                     const struct producer *producer);

/* Frees each profile of each run, and puts what `replace` made of it in its place, unless that is
 * NULL. The same runs are shown. */
void study_replace(struct study *study,
                   struct profile *(*replace)(void *context, const struct profile *profile),
                   void *context);

struct study_repeat {
    const struct profile *profile;
    uint32_t number;
};

ARRAY_TYPE(study_repeats, struct study_repeat);

/* A shown profile and its repeats: those of its producer, size and events, in the order of
 * recording. The caller frees `at`. */
struct study_repeats study_repeats(const struct study *study, const struct profile *shown);

enum {
    STUDY_FEWEST_SIZES = 3 /* From which growth can be told. */
};

struct study_size {
    double size;
    const struct profile *profile;
};

ARRAY_TYPE(study_sizes, struct study_size);

bool study_has_sizes(const struct study *study);
/* The typical profile of each size, rising up to the one shown. None if there are too few, or if
 * one is partial or has other events. The caller frees `at`. */
struct study_sizes study_sizes(const struct study *study, const struct profile *shown);

/* Whether two studies were recorded in turn, so that their repeats pair off. */
bool study_was_in_turn(const struct study *study, const struct study *other);

/* Copies both. */
void study_add_own_file(struct study *study, struct span name, struct span text);

/* NULL if it is not known. */
const char *study_version(const struct study *study, const struct producer *producer);
/* Copies the text, unless that is NULL or a version is known. */
void study_note_version(struct study *study, const struct producer *producer, const char *text);

/* Those of all the producer's runs, shown or not. The caller frees `at`; the text is borrowed. */
struct doubts study_doubts(const struct study *study, const struct producer *producer);
/* Whether part of any run is missing. */
bool study_is_partial(const struct study *study);

void study_free(struct study *study);
