/* gmon.h: the records of a gmon.out, which a program built with -pg writes. They hold addresses
 * only, so it takes the program's symbols to make a profile of them. */
#pragma once

#include "parsers/input/lines.h"

/* A bin of the histogram that has samples, as a range of addresses. */
struct gmon_bin {
    uint64_t low, high; /* Both even, and low < high. */
    uint64_t samples;
};

struct gmon_arc {
    uint64_t from; /* The return address in the caller, rounded down. */
    uint64_t to;   /* In the callee, just after its call of mcount. */
    uint32_t count;
};

struct gmon {
    unsigned address_size; /* 4 or 8; 0 if there are no records to tell by. */
    bool big_endian;
    uint64_t low, high;          /* What the histograms cover; both 0 if there is none. */
    uint32_t rate;               /* Samples a second; 0 if there is no histogram. */
    ARRAY(struct gmon_bin) bins; /* A range comes again for each histogram that covers it. */
    ARRAY(struct gmon_arc) arcs;
    bool cut; /* The last record is unfinished. */
};

bool gmon_probe(struct span magic);

/* Reads the input to its end. False, with a message, if it is damaged. Free `gmon` either way. */
bool gmon_parse(struct input *input, struct gmon *gmon);
void gmon_free(struct gmon *gmon);
