/* comparison.h: the files, functions and lines of two profiles, matched across an edit, and the
 * self cost of each on either side. Does no I/O.
 *
 * Every cost lands in one function and in one line row, so the changes of either list add up to
 * the change in the total. */
#pragma once

#include "annotate/analysis/diff/metrics.h"
#include "annotate/analysis/diff/pool.h"
#include "annotate/source/linemap/pairs.h"
#include "annotate/source/text_lines.h"

enum line_matching {
    LINES_UNMATCHED, /* The file's cost stays with its functions. */
    LINES_BY_NUMBER, /* A text is missing, but nothing suggests an edit. */
    LINES_BY_TEXT,
};

struct compared_file {
    const struct source_file *source[SIDES]; /* NULL on a side that lacks the file. */
    struct text_lines text[SIDES];           /* Read them through comparison_text. */
    enum line_matching matching;
    struct linemap *map; /* For LINES_BY_TEXT. Its numbers leave out `lines_above`. */
    const char *sign;    /* For LINES_UNMATCHED: what shows that this file changed, or NULL. */
    bool refuted[SIDES]; /* The side has a text that cannot be the one that ran. */
    bool came_or_went;   /* Both runs list the program's files, and only one has this. */
};

struct compared_function {
    const struct function *function[SIDES]; /* NULL on a side that lacks it. */
    const char *name;                       /* Readable, and without a suffix such as ".isra.0". */
    const char *former_name;                /* NULL unless it was renamed. */
    uint32_t file;
    enum code_status status;
    bool has_cost[SIDES], has_lines[SIDES];
};

/* Its lines on the other side would then all seem to have had no cost. */
static inline bool comparison_lacks_lines(const struct compared_function *function, enum side side)
{
    return function->has_cost[side] && !function->has_lines[side] && function->has_lines[!side];
}

/* A line, or else whatever cost of a function is on no line that could be matched. */
struct compared_line {
    /* The key. */
    uint32_t file;
    uint32_t line[SIDES]; /* 0 where the side lacks it. */
    uint32_t lineless_in; /* A function if both lines are 0, and otherwise NO_ID. */

    uint32_t function; /* The one with most cost there. */
    enum code_status status;
};

/* A line number within a function. In an edited file it is another line on each side. */
struct comparison_cell {
    /* The key. */
    uint32_t function, file, number;

    uint32_t row[SIDES]; /* In `lines`, where the side has cost here. */
    bool has_cost[SIDES];
    struct change change; /* Over all runs, in the metric that the comparison was made for. */
};

/* From a profile's ids to the comparison's. */
struct compared_ids {
    uint32_t *file, *function; /* NO_ID for a function only inlined. */
    uint32_t *cell;            /* By location. NO_ID where it has no cost. */
};

struct comparison {
    const struct metric *metric;
    /* File 0 and function 0 are the unknown ones. */
    ARRAY(struct compared_file) files;
    ARRAY(struct compared_function) functions;
    ARRAY(struct compared_line) lines;
    ARRAY(struct comparison_cell) cells;
    struct compared_ids ids[SIDES]; /* For the profile that is shown. */
    /* What is matched: the records of files and functions above belong to these. */
    struct pool pools[SIDES];
    struct compared_ids pool_ids[SIDES];
    struct arena arena;
};

static inline const struct profile *comparison_profile(const struct comparison *comparison,
                                                       enum side side)
{
    return comparison->metric->side[side].profile;
}

/* Compares the two profiles that have the metric, for which metric_has_places must hold. Borrows
 * the metric and its profiles until the caller frees the result. `touched` may be NULL, or lists
 * paths of the new profile whose files were written after the old one. */
struct comparison *comparison_new(const struct metric *metric, const struct string_list *touched);
void comparison_free(struct comparison *comparison); /* Accepts NULL. */

/* Which cost counts. Either array may be NULL, for all. */
struct cost_filter {
    const bool *functions, *files;
};

/* Changes with their verdicts, by index in `functions` and in `lines`. */
struct changes {
    struct change total;
    struct change *functions, *lines;
};

/* Whether the metric is one of the same two profiles. */
bool comparison_covers(const struct comparison *comparison, const struct metric *metric);

/* For a metric that it covers. The arrays live in the arena. */
struct changes comparison_measure(const struct comparison *comparison, const struct metric *metric,
                                  struct cost_filter filter, struct arena *arena);

struct change comparison_measure_total(const struct comparison *comparison,
                                       const struct metric *metric, struct cost_filter filter);

/* Whether any line of the two profiles could be matched. */
bool comparison_has_lines(const struct comparison *comparison);
/* Whether any function has a name of its own. A line table may give only that of its file. */
bool comparison_has_functions(const struct comparison *comparison);

/* As the new profile gives it, or else the old one. */
const char *comparison_path(const struct compared_file *file);

/* The text of a line on one side. False, and empty, if that side has no text that can be trusted.
 */
bool comparison_text(const struct compared_file *file, enum side side, uint32_t line,
                     struct span *text);

/* For a file with a map: the pair that holds a line of one side, which must exist, and the numbers
 * of a pair's lines. */
const struct line_pair *comparison_pair(const struct compared_file *file, enum side side,
                                        uint32_t line);
void comparison_numbers(const struct compared_file *file, const struct line_pair *pair,
                        uint32_t lines[SIDES]);
