/* annotations.h: words that stand on a source line, and carry no cost. */
#pragma once

#include "parsers/base/array.h"

#include <stdbool.h>

enum annotation_kind {
    ANNOTATION_NOTE,      /* The author's Markdown. */
    ANNOTATION_FINDING,   /* A rule's sentence. */
    ANNOTATION_OPTIMISED, /* A compiler's remark on what it did, */
    ANNOTATION_MISSED,    /* or could not do. */
};

/* What a compiler's remark is about. Such a one is shown only where that code is hot. */
enum annotation_topic {
    TOPIC_NONE,
    TOPIC_LOOP,
    TOPIC_CALL,
};

/* Follows the text of a stale one. */
#define ANNOTATION_STALE " [out of date: the source was edited]"

struct annotation {
    const char *file; /* As its origin gives it. */
    uint32_t line;
    enum annotation_kind kind;
    const char *origin; /* Who says so, as in "gcc". */
    const char *text;
    enum annotation_topic topic;
    bool stale; /* It was written for another version of the source. */
};

ARRAY_TYPE(annotations, struct annotation);
