/* notes.h: splits an author's Markdown into an opening and the prose pinned to places in the code.
 * Does no I/O, and does not check that the places exist. */
#pragma once

#include "parsers/base/array.h"
#include "parsers/base/span.h"

enum pin_kind {
    PIN_LINE,     /* ## sort.c:22 */
    PIN_TEXT,     /* ## sort.c: "a[j] > a[i]" */
    PIN_FUNCTION, /* ## function swap */
};

struct pin {
    enum pin_kind kind;
    struct span file;     /* Unless PIN_FUNCTION. */
    uint32_t line;        /* PIN_LINE. */
    struct span text;     /* PIN_TEXT, without its quotes. */
    struct span function; /* PIN_FUNCTION. */

    struct span heading; /* As written, without the ##; for messages. */
    uint32_t notes_line; /* Of the heading, from 1. */
    struct span prose;   /* Markdown, up to the next pin. May be empty. */
};

struct notes {
    struct span opening; /* Markdown. May be empty. */
    ARRAY(struct pin) pins;
};

/* Cannot fail. The result points into `markdown`; the caller frees it. */
struct notes notes_parse(struct span markdown);
void notes_free(struct notes *notes);
