/* nodes.h: a document's tags and texts in turn, from libxml2's push parser. Nothing here handles a
 * DTD or an entity. libxml2's own reader builds and frees a tree, which takes thrice as long. */
#pragma once

#include "parsers/input/lines.h"

enum xml_node_kind {
    NODE_NONE, /* The document is over. */
    NODE_START,
    NODE_END,
    NODE_TEXT, /* One text may come in several. */
    NODE_FAULT,
};

struct xml_attribute {
    const char *name;
    struct span value;
};

struct xml_node {
    enum xml_node_kind kind;
    int depth;        /* Of a tag; 0 for the root's. */
    uint64_t line;    /* Of a start tag or a fault. */
    const char *name; /* Of a tag. */
    struct span text; /* Or the parser's words for a fault. */
    const struct xml_attribute *attributes;
    int attribute_count;
};

struct xml_nodes;

/* Borrows the input until xml_nodes_close. */
struct xml_nodes *xml_nodes_open(struct input *input);
/* What the node points to lasts until the next call. */
struct xml_node xml_nodes_next(struct xml_nodes *nodes);
void xml_nodes_close(struct xml_nodes *nodes);
