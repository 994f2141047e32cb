/* rows.h: single lines of gprof's tables. They are known by their shape and never by their
 * words, which gprof translates. The results point into the line. */
#pragma once

#include "parsers/base/decimal.h"

/* "churn (churn.c:5 @ 1157) <cycle 1> [4]" */
struct gprof_label {
    struct span text; /* Without the cycle and the index: the same in both tables. */
    bool has_index;
    bool has_entry; /* The index is in square brackets: the call graph does not leave it out. */
    uint64_t index;
};

/* The parts of a label's text. */
struct gprof_place {
    struct span name, file;
    uint32_t line;
    bool has_address;
};

/* What a row of its kind lacks, or leaves blank, is zero. */
struct gprof_row {
    struct gprof_label label;
    struct decimal percent, cumulative, self, children;
    bool has_times;
    int64_t calls, recursive_calls;
};

/* Each is false if the line is not such a row. */
bool gprof_parse_flat(struct span line, struct gprof_row *row);
bool gprof_parse_primary(struct span line, struct gprof_row *row);
bool gprof_parse_relative(struct span line, struct gprof_row *row); /* A caller or a callee. */

/* "[4]" or "(4)". */
bool gprof_parse_index(struct span word, uint64_t *index);
/* Digits with a decimal point, as all of gprof's times have. */
bool gprof_parse_time(struct span word, struct decimal *time);

struct gprof_place gprof_place_of(struct span text);

/* "<spontaneous>" or "<cycle 1 as a whole>", which stand where a function's name would. */
bool gprof_is_pseudonym(struct span text);
