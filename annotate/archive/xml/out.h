/* out.h: libxml2's streaming writer, for text of any bytes, with one element on a line. */
#pragma once

#include "parsers/base/buffer.h"

#include <libxml/xmlwriter.h>

struct xml_out {
    xmlTextWriterPtr writer;
    struct buffer escaped;
    unsigned depth;
    bool has_children; /* Of the element that is open. */
    bool too_long;     /* An attribute is over LIMIT_XML_NAME_BYTES, and would not read back. */
};

/* Opens the root element, with the format's version. The document is added to `into`. */
void xml_out_begin(struct xml_out *out, struct buffer *into, const char *root);
/* Brings `into` up to date. */
void xml_out_flush(struct xml_out *out);
/* Closes the root and releases the writer. */
void xml_out_end(struct xml_out *out);

void xml_open(struct xml_out *out, const char *element);
void xml_close(struct xml_out *out);

/* Attributes. NULL, false and a number equal to `usual` are left out. */
void xml_put(struct xml_out *out, const char *name, const char *text);
void xml_put_filled(struct xml_out *out, const char *name, const char *text); /* Nor "". */
void xml_put_flag(struct xml_out *out, const char *name, bool flag);
void xml_put_integer(struct xml_out *out, const char *name, int64_t number);
void xml_put_unless(struct xml_out *out, const char *name, int64_t number, int64_t usual);
void xml_put_real(struct xml_out *out, const char *name, double number, double usual);

/* The content of the open element. The second takes only ASCII that needs no escaping. */
void xml_put_content(struct xml_out *out, struct span text);
void xml_put_plain(struct xml_out *out, struct span text);
