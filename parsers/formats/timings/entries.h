/* entries.h: what the readers of timings share. Each reads `text` and adds entries; if it
 * returns false, it has reported why. The text may be read twice, so none of them warns itself. */
#pragma once

#include "parsers/formats/timings/durations.h"
#include "parsers/formats/timings/reader.h"

struct timing_entry {
    struct timing timing;
    const char *detail;  /* Joins the label if it tells entries of that label apart; or NULL. */
    const char *heading; /* In a log, or NULL. Entries under one heading share the pointer. */
};

/* Something to say once the whole input is read. */
struct timings_remark {
    uint64_t line;
    const char *text; /* NULL if there is nothing. */
};

struct timings_reader {
    struct span text;
    const char *file;
    struct diag *diag;
    struct timings_options options;
    double unit_ms; /* Of options.unit, or 0. */

    uint64_t line;
    ARRAY(struct timing_entry) entries;
    bool is_log;
    bool is_sure; /* No other kind of text looks like what was read. */
    bool shows_point, shows_comma;
    bool point_may_group; /* It is saved as where the comma is the decimal mark. */
    struct timings_remark doubtful_point, doubtful_comma;
    ARRAY(struct timings_remark) warnings;
    struct arena arena;
};

#define timings_error(reader, ...)                                                                 \
    diag_error((reader)->diag, (reader)->file, (reader)->line, __VA_ARGS__)
void timings_warn(struct timings_reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

/* Notes what a number shows about the decimal mark, and gives it the unit of the options if it has
 * none. False, with a message, if it is left without a unit. */
bool timings_settle(struct timings_reader *reader, struct duration *duration);

/* Adds one run, and returns it until the next is added. An empty label stands for the input's. */
struct timing_entry *timings_add(struct timings_reader *reader, struct span label,
                                 enum timing_clock clock, struct duration duration);

/* For when all entries are in. */
void timings_finish_labels(struct timings_reader *reader);

/* Whether Google Benchmark gives such a name to a statistic of its runs. */
bool timings_is_aggregate(struct span name);

bool timings_is_json(struct span text);
bool timings_read_json(struct timings_reader *reader);

/* Sets `is_table`, and reads nothing unless it is true. */
bool timings_read_table(struct timings_reader *reader, bool *is_table);

/* A program's output, and that of `time`. */
bool timings_read_log(struct timings_reader *reader);

/* What `time` has printed so far of one run. All zeroes to begin with. */
struct shell_time {
    struct span command;
    struct duration user;
    bool in_report; /* Of time -v. */
};

/* Whether any line gives figures as `time` or Measure-Command does. */
bool timings_has_shell_time(struct span text);

/* Whether the line belongs to a shell or to `time`. If so, it has been read. */
bool timings_read_shell_line(struct timings_reader *reader, struct shell_time *state,
                             struct span line);
