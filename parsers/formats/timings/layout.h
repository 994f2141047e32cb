/* layout.h: finds a table of times in a text, and what each of its columns holds. */
#pragma once

#include "parsers/formats/timings/entries.h"
#include "parsers/text/csv.h"

enum {
    MOST_COLUMNS = 256
};

enum role {
    ROLE_OTHER, /* Before the times, a parameter; after them, a result. */
    ROLE_IGNORED,
    ROLE_LABEL,
    ROLE_UNIT,
    ROLE_CLOCK,
    ROLE_RUNS,
    ROLE_MEAN,
    ROLE_MEDIAN,
    ROLE_STDDEV,
    ROLE_USER,
    ROLE_SYSTEM,
    ROLE_TIME,
    ROLE_COUNT,
};

/* A tool whose table is known by these headings. Its other columns may be named anything. */
struct writer {
    const char *headings;
    double unit_ms;      /* If no column says. The clock is then the wall's. */
    bool has_aggregates; /* Among its rows. */
};

struct row {
    struct span cells[MOST_COLUMNS];
    size_t count; /* Without the empty cells at the end. */
    uint64_t lines;
};

struct column {
    enum role role;
    struct span name; /* Without its unit. */
    double unit_ms;
};

struct table {
    struct timings_reader *reader;
    char separator;
    struct span rest;
    uint64_t lines_read;
    struct csv_row written; /* Scratch. */
    struct row heading;
    struct column columns[MOST_COLUMNS];
    size_t count;
    size_t first[ROLE_COUNT]; /* The first column in each role, or MOST_COLUMNS. */
    bool names_times;         /* A heading says that its column holds times. */
    bool labels_by_column;
    bool numbers_runs;           /* In its first column. */
    const struct writer *writer; /* Or NULL. */
};

/* For a table that has only its reader. False if the text holds none. The caller frees `written`.
 */
bool layout_find(struct table *table);
bool layout_has(const struct table *table, enum role role);
/* The first column of times, means or medians. */
size_t layout_first_figure(const struct table *table);

void layout_take_row(struct table *table, struct span *text, struct row *row);
struct span layout_cell(const struct row *row, size_t column);
/* Empty rows, comments, and the rule under a Markdown heading. */
bool layout_is_filler(const struct row *row);
/* Whether the comma after the cell may be a decimal mark, as in "sort 12,5". */
bool layout_splits_number(const struct table *table, const struct row *row, size_t column);

bool layout_parse_cell(struct span cell, char mark, struct duration *duration);
bool layout_is_number(struct span cell);
/* "Total", "Average" */
bool layout_names_summary(struct span cell);
