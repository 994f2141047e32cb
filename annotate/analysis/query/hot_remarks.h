/* hot_remarks.h: the compiler's remarks that are about hot code. Needs TALLY_LINES. */
#pragma once

#include "annotate/analysis/tally/tables.h"

struct hot_remark {
    const struct annotation *annotation;
    uint32_t file;
    uint32_t first, last; /* The numbers of the lines that it is about: a whole loop, or a call. */
};

struct hot_remarks {
    ARRAY(struct hot_remark) all; /* By file and line, and each once. */
    struct costs spent;           /* By line: self cost, with that of what is inlined there. */
};

/* A miss of a loop that holds another is left out, as compilers vectorise the innermost. Release
 * the result with hot_remarks_free. */
struct hot_remarks hot_remarks_of(const struct tally *tally);
void hot_remarks_free(struct hot_remarks *remarks);

/* For each of the study's annotations, the file with that very path, or else the only one whose
 * path ends so; or UNKNOWN. The caller frees the array. */
uint32_t *hot_remarks_files(const struct tally *tally);
