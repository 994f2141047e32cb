/* tables.h: the profiles of a study side by side, summed by function, file, object and line.
 *
 * A file or function that several tools spell differently is one row. Each table of costs has one
 * count for each column, and a row for each record. Row 0 of every table is the cost that belongs
 * to no known place, so each table of self costs adds up to the totals. Does no I/O. */
#pragma once

#include "annotate/analysis/tally/part_set.h"
#include "parsers/model/study.h"

/* One event of one profile. */
struct column {
    const struct profile *profile;
    const struct event *event;
    uint32_t part;          /* The profile's place in the study. */
    uint32_t sample_column; /* The column that counts its samples, or NO_ID. */
};

/* A part's costs at one size of the input, in the tally's rows and columns. The user's lines,
 * functions and files have the library code that they cause; all others have their self cost. */
struct sized {
    double size;
    const struct profile *profile;
    int64_t *totals;
    struct costs objects, files, functions, lines;
};

/* One profile, and where its records went. */
struct part {
    const struct profile *profile;
    uint32_t place; /* In the study, and in `parts`. */
    uint32_t first_column;
    bool has_inclusive; /* It has stacks, or arcs with costs. */
    bool has_call_counts;
    bool has_lines, has_inlining;
    bool own_is_estimated; /* With TALLY_OWN: library cost was shared out by calls. */
    uint32_t *objects, *files, *functions; /* By the profile's own ids. */
    uint32_t *sites;                       /* By location. With TALLY_LINES. */
    struct sized *sizes; /* With TALLY_SIZES, if there are enough. Rising; the last is its own. */
    uint32_t size_count;
};

struct tally_object {
    const char *path;
};

struct tally_file {
    const char *path;                 /* As the first profile to name it gives it. */
    const char *label;                /* The shortest end of the path that no other file shares. */
    const struct source_file *source; /* One with text, if any profile has that. */
    uint32_t first_line, line_count;  /* In `lines`. */
};

struct tally_function {
    const char *raw_name; /* As the first profile to name it gives it. */
    const char *name;     /* Readable and whole; or raw, with TALLY_RAW_NAMES. */
    uint32_t file, line, object;
    bool only_inlined;                      /* It has no self cost: that is the real function's. */
    bool is_own;                            /* The user's. With TALLY_OWN. */
    uint32_t first_site, site_count;        /* In `sites`. */
    const struct part_set *seen_by;         /* The parts that name it, */
    const struct part_set *inclusive_known; /* those that know its inclusive cost, */
    const struct part_set *estimated_by;    /* and those in which that is an estimate. */
};

/* A source line that has cost, or calls or inlines something. Sorted by file and number. */
struct tally_line {
    uint32_t file, number;
    bool is_own;  /* The user's. With TALLY_OWN. */
    bool inlines; /* So its inclusive cost means something even without call data. */
    const struct part_set *inclusive_known, *estimated_by; /* As for a function. */
};

/* The share of one real function in one line. Sorted by function and line. */
struct site {
    uint32_t function;
    uint32_t line;  /* In `lines`; 0 for the function's cost that has no line. */
    uint32_t inner; /* The function whose text the line is: another one where that is inlined. */
};

/* Sorted by line, then by callee and caller. */
struct call {
    uint32_t line; /* In `lines`. */
    uint32_t callee, caller;
    uint32_t inlined; /* 1 if the callee's code stands in the caller, and there is no real call. */
    bool recursive;   /* It leads back to the caller, so from arcs its cost is an estimate. */
};

struct tally {
    const struct study *study;
    ARRAY(struct part) parts;
    const struct part_set *with_inclusive, *with_arcs, *without_stacks;
    const struct part_set *with_lower_bounds; /* For inclusive costs, as stacks are broken. */
    const struct part_set *inexact_recursion; /* Those, and the parts without stacks. */
    ARRAY(struct column) columns;
    int64_t *totals;

    ARRAY(struct tally_object) objects;
    ARRAY(struct tally_file) files;
    ARRAY(struct tally_function) functions;
    struct costs object_self, file_self, function_self, function_inclusive;
    struct costs function_calls; /* One count for each part, not each column. */

    struct costs object_inclusive, file_inclusive; /* With TALLY_GROUPS. */

    ARRAY(struct tally_line) lines; /* These are there with TALLY_LINES. */
    ARRAY(struct site) sites;
    struct costs line_self, line_inclusive, site_self;

    ARRAY(struct call) calls; /* These are there with TALLY_CALLS. */
    struct costs call_costs;  /* Inclusive. */
    struct costs call_counts; /* One count for each part. */

    /* With TALLY_OWN: `line_self` as --own would have it. Only the user's lines and row 0 have
     * cost. */
    struct costs line_own;
    struct costs function_own; /* Likewise. */

    unsigned flags;
    struct arena arena;
};

enum tally_flag {
    TALLY_RAW_NAMES = 1,
    TALLY_GROUPS = 2,
    TALLY_LINES = 4,
    TALLY_CALLS = 8 | TALLY_LINES,
    TALLY_OWN = 16 | TALLY_CALLS, /* Ask for it once sources were sought. */
    TALLY_SIZES = 32,             /* Likewise. Where there are sizes, it brings TALLY_LINES. */
};

/* Borrows the study, which must not change, until the tally is freed. */
struct tally *tally_new(const struct study *study, unsigned flags);
void tally_free(struct tally *tally); /* Accepts NULL. */

/* How often a function was called, or a call was made: by the count of the column's own tool if
 * it has one, else of the first tool that has. 0 if none has. `counts` is one of the two tables. */
int64_t tally_call_count(const struct tally *tally, const struct costs *counts, uint32_t row,
                         uint32_t column);

/* The number of samples behind a row's cost. False if the event is exact, or does not say. */
bool tally_samples(const struct tally *tally, const int64_t *row, uint32_t column, double *samples);

/* The id of a line, or NO_ID. */
uint32_t tally_find_line(const struct tally *tally, uint32_t file, uint32_t number);
/* The id of the first call that is made from this line or a later one. */
uint32_t tally_first_call(const struct tally *tally, uint32_t line);
/* For each line, the real function with the most cost on it. The caller frees the array. */
uint32_t *tally_line_owners(const struct tally *tally, uint32_t column);

/* Whether a glob from the command line names the row. */
bool tally_function_matches(const struct tally *tally, uint32_t function, const char *glob);
bool tally_file_matches(const struct tally *tally, uint32_t file, const char *glob);

static inline const struct part *tally_part_of(const struct tally *tally, uint32_t column)
{
    return &tally->parts.at[tally->columns.at[column].part];
}

/* A part's counts within a row of the tally. */
static inline int64_t *tally_part_row(const struct part *part, struct costs *table, uint32_t row)
{
    return costs_write(table, row) + part->first_column;
}

/* For sums that are capped afterwards, or that cannot overflow as they are subtotals. */
static inline void tally_add_counts(int64_t *sum, const int64_t *counts, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        sum[i] = decimal_saturating_add(sum[i], counts[i]);
}
