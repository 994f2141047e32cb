/* parse.h: parses and renders Mustache, without its optional lambdas and inheritance.
 * Does no I/O. Rendering does not change a template, so threads may share one. */
#pragma once

#include "annotate/render/escape.h"
#include "annotate/view/data/value.h"
#include "parsers/base/diag.h"

enum mustache_node_kind {
    MUSTACHE_TEXT,
    MUSTACHE_ESCAPED,
    MUSTACHE_RAW,
    MUSTACHE_SECTION,
    MUSTACHE_INVERTED,
    MUSTACHE_PARTIAL,
};

struct mustache_node {
    enum mustache_node_kind kind;
    uint32_t line;
    uint32_t inner;    /* How many of the nodes that follow lie inside this section. */
    bool starts_line;  /* It takes the indentation of the partial that it is in. */
    struct span text;  /* Text, or the indentation of a partial that has a line to itself. */
    const char *name;  /* As written in the tag. */
    const char **keys; /* The name split at its dots, ending in NULL. None for ".". */

    /* Whoever keeps the templates sets one of these in each partial, before rendering. */
    const struct mustache *partial;
    const char *nearest_partial;
};

struct mustache {
    const char *origin; /* The file's name, for messages. */
    ARRAY(struct mustache_node) nodes;
    bool verbatim;     /* Not a template: one text, which is never indented. */
    const char *error; /* Bad syntax, which rendering reports; or NULL. */
    uint32_t error_line;
    struct arena arena;
};

/* Both borrow their arguments until the caller frees the result. */
NEVER_NULL struct mustache *mustache_parse(const char *origin, struct span text);
NEVER_NULL struct mustache *mustache_verbatim(const char *origin, struct span text);
void mustache_free(struct mustache *template); /* Accepts NULL. */

struct mustache_options {
    escaper *escape;
    bool hides_homes, guards_commands; /* In values, as guards.h has it. */
    bool lenient; /* An unknown name or partial is empty, as the specification has it. */
};
