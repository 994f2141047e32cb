/* match.h: the two ways in which linemap.c finds a line's other self. */
#pragma once

#include "annotate/source/linemap/likeness.h"

/* One text. Its arrays go by line number, and have a sentinel at 0 and at `count` + 1. */
struct match_side {
    uint32_t count;
    const struct span *lines;
    uint32_t *key;     /* Equal for lines that are the same. */
    uint32_t *partner; /* A line of the other text, or NO_ID. */
};

struct matching {
    struct match_side before, after;
    uint32_t *last_gap; /* By a gap's first old line: a hash of the gap last aligned from there. */
};

/* Lines without a partner that may belong together, each list in order. */
struct gap {
    struct id_list before, after;
    bool alone; /* One line on each side, between the same neighbours. */
};

static inline void match_lines(struct matching *matching, uint32_t old_line, uint32_t new_line)
{
    matching->before.partner[old_line] = new_line;
    matching->after.partner[new_line] = old_line;
}

/* Pairs each run of `length` lines that occurs once on either side of the gap, in any order. */
void match_unique(struct matching *matching, const struct gap *gap, uint32_t length);

/* Pairs the lines that are the same or alike, keeping their order. */
void match_in_order(struct matching *matching, const struct gap *gap);
