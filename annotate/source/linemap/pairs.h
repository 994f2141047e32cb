/* pairs.h: follows lines across an edit. Does no I/O.
 *
 * Layout does not count, and lines are followed wherever in the file they went. Time and memory
 * grow about as the texts do. Lines count from 1. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/base/span.h"

enum code_status {
    CODE_SAME,
    CODE_CHANGED,
    CODE_ADDED,
    CODE_REMOVED,
};

struct line_pair {
    uint32_t old_line, new_line; /* 0 on the side that lacks the line. */
    enum code_status status;
    bool moved; /* It left its place among the other lines, rather than shifting with them. */
};

struct linemap_side {
    uint32_t count;
    struct span *lines; /* By line number. They point into the text. */
    uint32_t *pair_of;  /* By line number: an index into `pairs`. */
};

struct linemap {
    /* Each line of either text once, in the order of the new one. A removed line follows the line
     * that it used to follow. */
    ARRAY(struct line_pair) pairs;
    struct linemap_side before, after;
    bool edited; /* Some line is not the same, or has another number. */
};

/* Borrows both texts for the life of the map, which the caller frees. */
struct linemap *linemap_new(struct span before, struct span after);
void linemap_free(struct linemap *map); /* Accepts NULL. */

/* "same", "changed", "added" or "removed". */
const char *linemap_status_name(enum code_status status);
