/* entries.h: what the readers of timings share. Each reads `text` and adds entries; if it
 * returns false, it has reported why. The text may be read twice, so none of them warns itself. */
#pragma once

#include "parsers/formats/timings/durations.h"
#include "parsers/formats/timings/reader.h"

enum {
    TIMINGS_LONGEST_LINE = 1000 /* Of a program's output. Anything longer is data. */
};

/* A line above a time, which may say what it is of. Entries under one line share the pointer. */
struct timing_heading {
    const char *text;  /* Or NULL. */
    bool is_parameter; /* As "n = 100" is. Other lines with numbers may be results. */
};

struct timing_entry {
    struct timing timing;
    const char *detail; /* Joins the label if it tells entries of that label apart; or NULL. */
    struct timing_heading headings[2]; /* The nearest without a number, and with one. */
    bool had_no_unit;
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
    bool failed;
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
