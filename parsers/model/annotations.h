/* annotations.h: words that stand on a source line, and carry no cost. */
#pragma once

#include "parsers/base/array.h"

enum annotation_kind {
    ANNOTATION_NOTE,      /* The author's Markdown. */
    ANNOTATION_FINDING,   /* A rule's sentence. */
    ANNOTATION_OPTIMISED, /* A compiler's remark on what it did, */
    ANNOTATION_MISSED,    /* or could not do. */
};

struct annotation {
    const char *file; /* As its origin gives it. */
    uint32_t line;
    enum annotation_kind kind;
    const char *origin; /* Who says so, as in "gcc". */
    const char *text;
};

ARRAY_TYPE(annotations, struct annotation);
