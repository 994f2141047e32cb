/* run.h: adds up the rows of one run of perf stat, over CPUs and intervals.
 * All zeroes is an empty run. Failures are reported to the reading. */
#pragma once

#include "parsers/base/buffer.h"
#include "parsers/formats/perf_stat/rows.h"
#include "parsers/formats/reading.h"

struct stat_run {
    const char *command;  /* Text of the profile, or NULL. */
    uint64_t repeats;     /* Or 0. */
    double elapsed_error; /* The standard error of the mean, in seconds. */
    bool has_elapsed_error;
    struct buffer each; /* The elapsed times that --table lists. */
    uint64_t each_count;
    char mark; /* The decimal mark, once something has shown it. */

    ARRAY(struct stat_sum) sums; /* By id in `names`. */
    struct strings names;
    uint32_t latest; /* The sum that the last row went to, or NO_ID. */

    /* A slot is one event on one CPU. It counts once in each interval. */
    struct strings slots;
    struct id_list slot_intervals;
    struct buffer key;

    struct decimal time; /* Of the latest interval. */
    uint32_t intervals;  /* 0 without -I. */
    uint32_t rows_in_interval;
    bool per_thread;

    uint64_t doubtful_line; /* Of the first number that depends on `mark`; or 0. */
    const char *doubtful_text;
};

/* Whether the row belongs to a later run, where no heading says so. */
bool stat_run_ends_before(struct stat_run *run, const struct stat_row *row);
bool stat_run_add(struct stat_run *run, struct reading *reading, const struct stat_row *row);
void stat_run_add_seconds(struct stat_run *run, const char *name, struct decimal seconds);
/* Gives the latest row the running time that perf prints on a later line. */
void stat_run_note_running(struct stat_run *run, struct span percent);
void stat_run_note_error(struct stat_run *run, struct span percent);

/* Whether `run` only repeats the sums of the intervals in `earlier`, as --summary does. */
bool stat_run_sums_up(const struct stat_run *run, const struct stat_run *earlier);

/* Enters the counters and facts in the profile as its next run, if there are any counters. */
bool stat_run_commit(const struct stat_run *run, struct reading *reading);
void stat_run_clear(struct stat_run *run);
