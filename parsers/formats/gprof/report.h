/* report.h: the rows of one run of gprof, held until both tables can be put together.
 * All zeroes is an empty report. Text is copied. */
#pragma once

#include "parsers/formats/gprof/rows.h"
#include "parsers/model/profile.h"

/* A function, or with -l a piece of one line. */
struct gprof_symbol {
    uint64_t index; /* The key, for those that the call graph numbers. */
    uint32_t label; /* In `labels`. */
    uint32_t file;  /* In `labels`, from the closing index; or NO_ID. */
    bool in_flat, in_graph;
    bool awaits_entry; /* Another entry calls it and gives its index in square brackets. */
    struct decimal self, inclusive;
    int64_t calls, recursive_calls;
};

struct gprof_flat_row {
    uint32_t label;
    uint32_t symbol; /* NO_ID until it is known. */
    struct decimal self;
    int64_t calls;
};

struct gprof_arc {
    uint32_t caller, callee;
    bool from_caller; /* It stands in the caller's entry, and so repeats a row of the callee's. */
    int64_t count;
    struct decimal time;
};

struct gprof_report {
    struct strings labels;
    ARRAY(struct gprof_symbol) symbols;
    struct index by_index;
    ARRAY(struct gprof_flat_row) flat;
    ARRAY(struct gprof_arc) arcs;
    uint32_t entry_count;
};

/* The symbol that a label with an index stands for. */
uint32_t gprof_report_symbol(struct gprof_report *report, const struct gprof_label *label);
void gprof_report_add_flat(struct gprof_report *report, const struct gprof_row *row);

/* Takes the files of static functions from a line of the closing index. */
void gprof_report_add_files(struct gprof_report *report, struct span line);

/* Gives every flat row its symbol. Call it once, after the last row. */
void gprof_report_join(struct gprof_report *report);

/* Leaves the report empty and usable. */
void gprof_report_free(struct gprof_report *report);
