#include "annotate/archive/xml/nodes.h"

#include "parsers/base/arena.h"
#include "parsers/base/array.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

struct xml_nodes {
    xmlParserCtxtPtr parser;
    struct input *input;
    int depth;
    bool ended;
    /* Those of the last block. */
    ARRAY(struct xml_node) list;
    uint32_t next;
    struct arena arena;
    char block[32 * 1024];
};

static const char *whole_name(struct xml_nodes *nodes, const xmlChar *prefix, const xmlChar *name)
{
    return prefix ? arena_printf(&nodes->arena, "%s:%s", prefix, name) : (const char *)name;
}

/* Unless it may load entities, the parser leaves each "&" in a value as "&#38;". */
static struct span attribute_value(struct xml_nodes *nodes, struct span rest)
{
    char *value = arena_copy(&nodes->arena, rest);
    size_t size = 0;
    for (size_t at = 0; at < rest.size; at += rest.at[at] == '&' ? strlen("&#38;") : 1)
        value[size++] = rest.at[at];
    return (struct span){value, size};
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int count, int defaulted,
                     const xmlChar **given)
{
    enum {
        NAME,
        PREFIX,
        VALUE = 3,
        VALUE_END,
        FIELDS,
    };
    (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted;
    struct xml_nodes *nodes = context;
    struct xml_attribute *attributes =
        arena_alloc(&nodes->arena, (size_t)count, sizeof *attributes);
    for (int i = 0; i < count; i++, given += FIELDS) {
        attributes[i].name = whole_name(nodes, given[PREFIX], given[NAME]);
        attributes[i].value = attribute_value(
            nodes, span_between((const char *)given[VALUE], (const char *)given[VALUE_END]));
    }
    ARRAY_PUSH(nodes->list, (struct xml_node){.kind = NODE_START,
                                              .depth = nodes->depth++,
                                              .line = (uint64_t)xmlSAX2GetLineNumber(nodes->parser),
                                              .name = whole_name(nodes, prefix, name),
                                              .attributes = attributes,
                                              .attribute_count = count});
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)uri;
    struct xml_nodes *nodes = context;
    ARRAY_PUSH(nodes->list, (struct xml_node){.kind = NODE_END,
                                              .depth = --nodes->depth,
                                              .name = whole_name(nodes, prefix, name)});
}

static void on_text(void *context, const xmlChar *bytes, int size)
{
    struct xml_nodes *nodes = context;
    struct span text = {(const char *)bytes, (size_t)size};
    text.at = arena_copy(&nodes->arena, text);
    ARRAY_PUSH(nodes->list, (struct xml_node){.kind = NODE_TEXT, .text = text});
}

/* Its parameter is const from libxml2 2.12 on. */
#if LIBXML_VERSION >= 21200
typedef const xmlError *parser_error;
#else
typedef xmlError *parser_error;
#endif

static void on_error(void *context, parser_error error)
{
    struct xml_nodes *nodes = context;
    if (error->level < XML_ERR_ERROR)
        return;
    struct span message = span_of(error->message);
    message = span_take_field(&message, '\n');
    message.at = arena_copy(&nodes->arena, message);
    ARRAY_PUSH(nodes->list, (struct xml_node){.kind = NODE_FAULT,
                                              .line = (uint64_t)MAX(error->line, 0),
                                              .text = message});
}

struct xml_nodes *xml_nodes_open(struct input *input)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .serror = on_error,
    };
    struct xml_nodes *nodes = memory_zeroed(1, sizeof *nodes);
    nodes->input = input;
    nodes->parser = memory_checked(xmlCreatePushParserCtxt(&handler, nodes, NULL, 0, NULL));
    xmlCtxtUseOptions(nodes->parser, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    return nodes;
}

static void parse_block(struct xml_nodes *nodes)
{
    arena_free(&nodes->arena);
    nodes->list.count = nodes->next = 0;
    size_t size = input_bytes(nodes->input, nodes->block, sizeof nodes->block);
    bool failed = xmlParseChunk(nodes->parser, nodes->block, (int)size, size == 0) != 0;
    if (failed)
        ARRAY_PUSH(nodes->list, (struct xml_node){.kind = NODE_FAULT, .text = SPAN("it stops")});
    nodes->ended = failed || size == 0;
}

struct xml_node xml_nodes_next(struct xml_nodes *nodes)
{
    while (nodes->next == nodes->list.count && !nodes->ended)
        parse_block(nodes);
    return nodes->next < nodes->list.count ? nodes->list.at[nodes->next++] : (struct xml_node){0};
}

void xml_nodes_close(struct xml_nodes *nodes)
{
    xmlFreeParserCtxt(nodes->parser);
    free(nodes->list.at);
    arena_free(&nodes->arena);
    free(nodes);
}
