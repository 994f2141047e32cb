/* lines.h: takes apart single lines of `perf script`. Keeps no state; every span points into
 * the line. The user chooses the fields, so any of them may be absent. */
#pragma once

#include "parsers/base/span.h"

enum {
    PERF_ADDRESS_COLUMNS = 16
};

/* What shows that a line opens a sample, from the weakest evidence to the strongest. */
enum heading_kind {
    HEADING_BARE, /* Nothing does: any text has this shape. */
    HEADING_NAMED,
    HEADING_TIMED,
};

struct perf_heading {
    enum heading_kind kind;
    struct span task;   /* The command, thread and CPU. */
    struct span time;   /* Seconds, or empty. */
    struct span period; /* Digits, or empty. */
    struct span event;  /* Without its colon, or empty. */
    struct span rest;   /* With its padding. */
};

struct perf_heading perf_parse_heading(struct span line);

struct perf_task {
    struct span name;
    uint32_t pid, tid; /* Or 0. An only id counts as the thread's. */
};

struct perf_task perf_heading_task(const struct perf_heading *heading);
/* The sampled frame, where the heading holds it; otherwise empty. */
struct span perf_heading_frame(const struct perf_heading *heading);
/* A line that is not a sample, from its "PERF_RECORD_" on; otherwise empty. */
struct span perf_heading_record(const struct perf_heading *heading);

struct perf_frame {
    uint64_t address, symbol_offset, file_offset;
    struct span symbol, object; /* Empty if absent or unknown. */
    bool has_symbol_offset, has_file_offset;
    bool has_object; /* Even an unknown one. */
    bool inlined;
};

bool perf_parse_frame(struct span line, struct perf_frame *frame);

/* Whether it is one of the lines that -F +brstackinsn puts under a sample. They hold no cost. */
bool perf_is_branch_listing(struct span line);

struct perf_srcline {
    struct span file; /* Empty if unknown. */
    uint32_t line;
    bool inlined;
};

bool perf_parse_srcline(struct span line, struct perf_srcline *srcline);
