#include "annotate/archive/xml/out.h"

#include "annotate/archive/container/format.h"
#include "parsers/base/utf8.h"

#include <inttypes.h>
#include <stdlib.h>

static int add_to_buffer(void *into, const char *bytes, int size)
{
    buffer_add(into, (struct span){bytes, (size_t)size});
    return size;
}

/* Writing to memory has only one way to fail. */
static void check(int status)
{
    if (status < 0)
        memory_exhausted();
}

static bool stands_for_itself(uint32_t character, size_t size)
{
    if (size == 1)
        return (character >= ' ' && character < 0x7f) || character == '\n' || character == '\t';
    return (character & ~0xffU) != ESCAPED_BYTE_BASE && character != 0xfffe && character != 0xffff;
}

static const xmlChar *escape(struct xml_out *out, struct span text)
{
    out->escaped.size = 0;
    while (text.size) {
        size_t plain = 0;
        while (plain < text.size && stands_for_itself((unsigned char)text.at[plain], 1))
            plain++;
        buffer_add(&out->escaped, span_head(text, plain));
        text = span_from(text, plain);
        if (!text.size)
            break;
        const char *start = text.at;
        uint32_t character = utf8_take(&text);
        struct span bytes = span_between(start, text.at);
        if (stands_for_itself(character, bytes.size))
            buffer_add(&out->escaped, bytes);
        else
            for (size_t i = 0; i < bytes.size; i++)
                utf8_add(&out->escaped, ESCAPED_BYTE_BASE + (unsigned char)bytes.at[i]);
    }
    return BAD_CAST buffer_string(&out->escaped);
}

void xml_out_begin(struct xml_out *out, struct buffer *into, const char *root)
{
    xmlOutputBufferPtr sink =
        memory_checked(xmlOutputBufferCreateIO(add_to_buffer, NULL, into, NULL));
    *out = (struct xml_out){.writer = memory_checked(xmlNewTextWriter(sink))};
    check(xmlTextWriterStartDocument(out->writer, NULL, "UTF-8", NULL));
    xml_open(out, root);
    xml_put_integer(out, "version", SAVED_FORMAT_VERSION);
}

void xml_out_flush(struct xml_out *out)
{
    check(xmlTextWriterFlush(out->writer));
}

void xml_out_end(struct xml_out *out)
{
    xml_close(out);
    check(xmlTextWriterEndDocument(out->writer));
    xmlFreeTextWriter(out->writer);
    buffer_free(&out->escaped);
}

static void start_line(struct xml_out *out)
{
    xml_put_plain(out, span_head(SPAN("\n        "), 1 + 2 * (size_t)out->depth));
}

void xml_open(struct xml_out *out, const char *element)
{
    if (out->depth)
        start_line(out);
    check(xmlTextWriterStartElement(out->writer, BAD_CAST element));
    out->depth++;
    out->has_children = false;
}

void xml_close(struct xml_out *out)
{
    out->depth--;
    if (out->has_children)
        start_line(out);
    check(xmlTextWriterEndElement(out->writer));
    out->has_children = true;
}

void xml_put(struct xml_out *out, const char *name, const char *text)
{
    if (!text)
        return;
    if (strlen(text) > LIMIT_XML_NAME_BYTES)
        out->too_long = true;
    else
        check(xmlTextWriterWriteAttribute(out->writer, BAD_CAST name, escape(out, span_of(text))));
}

void xml_put_filled(struct xml_out *out, const char *name, const char *text)
{
    xml_put(out, name, text && *text ? text : NULL);
}

void xml_put_flag(struct xml_out *out, const char *name, bool flag)
{
    xml_put(out, name, flag ? "true" : NULL);
}

void xml_put_integer(struct xml_out *out, const char *name, int64_t number)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, number);
    xml_put(out, name, text);
}

void xml_put_unless(struct xml_out *out, const char *name, int64_t number, int64_t usual)
{
    if (number != usual)
        xml_put_integer(out, name, number);
}

void xml_put_real(struct xml_out *out, const char *name, double number, double usual)
{
    if (number == usual)
        return;
    /* Fifteen digits are easier on the eye, and seventeen always read back equal. */
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number)
        snprintf(text, sizeof text, "%.17g", number);
    xml_put(out, name, text);
}

void xml_put_content(struct xml_out *out, struct span text)
{
    check(xmlTextWriterWriteString(out->writer, escape(out, text)));
}

void xml_put_plain(struct xml_out *out, struct span text)
{
    check(xmlTextWriterWriteRawLen(out->writer, BAD_CAST text.at, (int)text.size));
}
