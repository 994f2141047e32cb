/* calls.h: the table of calls, while a tally is made. */
#pragma once

#include "annotate/analysis/tally/part.h"

/* The calls found so far, before they are sorted. All zeroes is empty. */
struct call_index {
    struct index index;
};

/* Finds or adds a row of `tally->calls`. `site` is a location of the part. */
uint32_t calls_row(struct tally *tally, struct call_index *calls, const struct part *part,
                   uint32_t site, uint32_t callee, bool inlined);

void calls_sort(struct tally *tally, struct call_index *calls);
