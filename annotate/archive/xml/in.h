/* in.h: a streaming reader of XML, with no DTD, no entities and no network.
 *
 * The first fault is reported and sets `failed`. After that there are no more elements, so callers
 * read all the attributes of one and look at `failed` once, before they use an index. */
#pragma once

#include "annotate/archive/xml/nodes.h"
#include "parsers/base/buffer.h"

struct xml_in {
    struct xml_nodes *nodes;
    struct xml_node node; /* The current one. */
    struct input *input;
    uint64_t line; /* Of the current element; messages name it. */
    bool failed;
    struct buffer text;
};

/* Whether these first bytes are XML with that root element, or a DTD for one. */
bool xml_has_root(struct span magic, const char *root);

/* Moves to the root element, and checks its name and version. Borrows the input until the end. */
void xml_in_begin(struct xml_in *in, struct input *input, const char *root);
/* Reads to the end of the document and releases the reader. False if there was any fault. */
bool xml_in_end(struct xml_in *in);

void xml_fail(struct xml_in *in, const char *format, ...) PRINTF_LIKE(2, 3);
void xml_unexpected(struct xml_in *in); /* Fails on the current element. */

/* Moves to the next child of the open element, whose depth is given: 0 for the root. */
bool xml_next_child(struct xml_in *in, int depth);
bool xml_is(const struct xml_in *in, const char *element);

/* Text lasts until the next call that returns text. */
struct span xml_content(struct xml_in *in); /* Moves to the end of the element. */
bool xml_has(struct xml_in *in, const char *name);
struct span xml_get(struct xml_in *in, const char *name); /* Empty if it is absent. */
/* A copy in the arena, or NULL if it is absent. */
const char *xml_get_copy(struct xml_in *in, const char *name, struct arena *arena);

/* Each gives `usual` if the attribute is absent or faulty. */
int64_t xml_get_integer(struct xml_in *in, const char *name, int64_t least, int64_t most,
                        int64_t usual);
double xml_get_real(struct xml_in *in, const char *name, double usual);
bool xml_get_flag(struct xml_in *in, const char *name);
/* The position of the value among `words`, which end with NULL. Absent is the first. */
int xml_get_word(struct xml_in *in, const char *name, const char *const *words);
/* Fails unless the attribute is there. */
void xml_require(struct xml_in *in, const char *name);

/* The whole span must be a decimal integer, which may be negative. */
bool xml_parse_integer(struct span text, int64_t *number);
