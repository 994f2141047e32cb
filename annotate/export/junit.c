#include "annotate/export/junit.h"

#include "annotate/render/escape.h"
#include "parsers/base/utf8.h"

#include <libxml/xmlwriter.h>

#define SUITE "linelight check"

/* The writer fills memory, so it can fail only for lack of that. */
static void must(int written)
{
    if (written < 0)
        memory_exhausted();
}

static const xmlChar *fit_for_xml(struct buffer *scratch, const struct value *text)
{
    scratch->size = 0;
    for (struct span rest = text->text; rest.size;)
        utf8_add(scratch, escape_character(utf8_take(&rest)));
    return BAD_CAST buffer_string(scratch);
}

static void write_counts(xmlTextWriter *writer, const struct value *view)
{
    static const char *const counts[][2] = {
        {"tests", "rule_count"}, {"failures", "exceeded_count"}, {"errors", "refused_count"}};
    must(xmlTextWriterWriteAttribute(writer, BAD_CAST "name", BAD_CAST SUITE));
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char text[DECIMAL_TEXT_SIZE];
        struct span count = decimal_format(value_get(view, counts[i][1])->number, text);
        must(xmlTextWriterWriteAttribute(writer, BAD_CAST counts[i][0], BAD_CAST count.at));
    }
}

static void write_case(xmlTextWriter *writer, const struct value *rule, struct buffer *scratch)
{
    bool refused = value_is_true(value_get(rule, "refused"));
    const struct value *message = value_get(rule, "message");
    must(xmlTextWriterStartElement(writer, BAD_CAST "testcase"));
    must(xmlTextWriterWriteAttribute(writer, BAD_CAST "classname", BAD_CAST "linelight.budget"));
    must(xmlTextWriterWriteAttribute(writer, BAD_CAST "name",
                                     fit_for_xml(scratch, value_get(rule, "rule"))));
    if (refused || value_is_true(value_get(rule, "exceeded"))) {
        must(xmlTextWriterStartElement(writer, BAD_CAST(refused ? "error" : "failure")));
        must(
            xmlTextWriterWriteAttribute(writer, BAD_CAST "message", fit_for_xml(scratch, message)));
    } else {
        must(xmlTextWriterStartElement(writer, BAD_CAST "system-out"));
    }
    must(xmlTextWriterWriteString(writer, fit_for_xml(scratch, message)));
    VALUE_EACH (culprit, value_get(rule, "culprits")) {
        must(xmlTextWriterWriteString(writer, BAD_CAST "\n"));
        must(xmlTextWriterWriteString(writer, fit_for_xml(scratch, value_get(culprit, "message"))));
    }
    must(xmlTextWriterEndElement(writer));
    must(xmlTextWriterEndElement(writer));
}

void junit_write(const struct value *view, struct buffer *out)
{
    struct buffer scratch = {0};
    xmlBuffer *bytes = memory_checked(xmlBufferCreate());
    xmlTextWriter *writer = memory_checked(xmlNewTextWriterMemory(bytes, 0));
    must(xmlTextWriterSetIndent(writer, 1));
    must(xmlTextWriterStartDocument(writer, NULL, "UTF-8", NULL));
    must(xmlTextWriterStartElement(writer, BAD_CAST "testsuites"));
    write_counts(writer, view);
    must(xmlTextWriterStartElement(writer, BAD_CAST "testsuite"));
    write_counts(writer, view);
    VALUE_EACH (rule, value_get(view, "rules"))
        write_case(writer, rule, &scratch);
    must(xmlTextWriterEndDocument(writer));
    xmlFreeTextWriter(writer);
    buffer_add(
        out, (struct span){(const char *)xmlBufferContent(bytes), (size_t)xmlBufferLength(bytes)});
    xmlBufferFree(bytes);
    buffer_free(&scratch);
}
