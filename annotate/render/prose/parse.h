/* parse.h: Markdown as a flat list of steps, with entities decoded and links vetted.
 *
 * Raw HTML stays text. Only http, https, mailto and relative links survive, and an image becomes a
 * link, as a report makes no request. */
#pragma once

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

#include <md4c.h>

enum prose_kind {
    /* Each of these is entered and then left. Blocks come first. */
    PROSE_QUOTE,
    PROSE_BULLETS,
    PROSE_NUMBERS, /* `number` is the first item's. */
    PROSE_ITEM,    /* In a tight list it holds text without a paragraph. */
    PROSE_RULE,
    PROSE_HEADING,    /* `number` is the level. */
    PROSE_CODE_BLOCK, /* `text` is the language, a plain word. */
    PROSE_PARAGRAPH,
    PROSE_TABLE,
    PROSE_ROW,
    PROSE_HEADER_CELL, /* For both cells, `number` is an MD_ALIGN. */
    PROSE_CELL,
    PROSE_EMPHASIS,
    PROSE_STRONG,
    PROSE_STRIKE,
    PROSE_CODE,
    PROSE_LINK, /* `text` is a safe target, percent-encoded. Links do not nest. */

    /* These are only entered. No text follows another. */
    PROSE_TEXT,
    PROSE_SOFT_BREAK,
    PROSE_HARD_BREAK,
    PROSE_KINDS,
};

struct prose_step {
    enum prose_kind kind;
    bool leaving;
    unsigned number;
    struct span text;
};

struct prose {
    ARRAY(struct prose_step) steps;
    struct arena arena;
};

/* The caller frees the result. */
struct prose prose_parse(struct span markdown);
void prose_free(struct prose *prose);
