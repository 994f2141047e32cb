#include "annotate/archive/xml/in.h"

#include "annotate/archive/container/format.h"
#include "parsers/base/utf8.h"

#include <inttypes.h>
#include <math.h>

#define MOST_TEXT_MEGABYTES ((size_t)10)

static struct span skip_space(struct span text)
{
    while (text.size && (is_blank(*text.at) || *text.at == '\n'))
        text = span_from(text, 1);
    return text;
}

/* Skips the declaration, comments and space. */
static struct span after_prolog(struct span text)
{
    for (;;) {
        text = skip_space(text);
        const char *end = span_take(&text, "<?") ? "?>" : span_take(&text, "<!--") ? "-->" : NULL;
        if (!end)
            return text;
        text = span_from(span_from(text, span_find(text, end)), strlen(end));
    }
}

bool xml_has_root(struct span magic, const char *root)
{
    struct span text = after_prolog(magic);
    return (span_take(&text, "<!DOCTYPE") || span_take(&text, "<")) &&
           span_starts(skip_space(text), root);
}

void xml_fail(struct xml_in *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!in->failed && !in->input->failed)
        diag_vreport(in->input->diag, SEVERITY_ERROR, in->input->name, in->line, format, arguments);
    va_end(arguments);
    in->failed = true;
}

static const char *element_name(const struct xml_in *in)
{
    return span_of(in->node.name).at;
}

void xml_unexpected(struct xml_in *in)
{
    xml_fail(in, "<%s> does not belong here", element_name(in));
}

/* The kind of the next node, or NODE_NONE at the end or a fault. */
static enum xml_node_kind advance(struct xml_in *in)
{
    if (in->failed)
        return NODE_NONE;
    in->node = xml_nodes_next(in->nodes);
    if (in->node.line)
        in->line = in->node.line;
    if (in->node.kind == NODE_FAULT)
        xml_fail(in, "the XML is damaged or cut short: %.*s", SPAN_ARG(in->node.text));
    return in->failed ? NODE_NONE : in->node.kind;
}

static void check_version(struct xml_in *in)
{
    xml_require(in, "version");
    int64_t version = xml_get_integer(in, "version", 1, INT64_MAX, 1);
    if (version > SAVED_FORMAT_VERSION)
        xml_fail(in,
                 "this run was saved in format version %" PRId64 ", which is newer than version %d "
                 "that this linelight reads; install a newer linelight",
                 version, SAVED_FORMAT_VERSION);
}

void xml_in_begin(struct xml_in *in, struct input *input, const char *root)
{
    *in = (struct xml_in){.input = input};
    /* A DTD is refused before the parser sees it, and entities can be declared nowhere else. */
    struct span magic = input_peek_magic(input);
    if (span_starts(after_prolog(magic), "<!DOCTYPE"))
        xml_fail(in, "it has a DOCTYPE; a saved run has none, and no DTD or entity is loaded");
    else if (!xml_has_root(magic, root))
        xml_fail(in, "expected XML that starts with <%s>", root);
    in->nodes = xml_nodes_open(input);
    advance(in);
    if (xml_is(in, root))
        check_version(in);
    else
        xml_unexpected(in);
}

bool xml_in_end(struct xml_in *in)
{
    while (advance(in))
        continue;
    if (in->input->cut)
        xml_fail(in, "the compressed data is cut short");
    xml_nodes_close(in->nodes);
    buffer_free(&in->text);
    return !in->failed && !in->input->failed;
}

bool xml_next_child(struct xml_in *in, int depth)
{
    for (enum xml_node_kind kind; (kind = advance(in));) {
        if (kind == NODE_END && in->node.depth == depth)
            break;
        if (kind == NODE_START && in->node.depth == depth + 1)
            return true;
        if (kind == NODE_START)
            xml_unexpected(in);
        else if (skip_space(in->node.text).size)
            xml_fail(in, "text does not belong here");
    }
    return false;
}

bool xml_is(const struct xml_in *in, const char *element)
{
    return strcmp(element_name(in), element) == 0;
}

/* In place, as an escape is longer than its byte. */
static struct span unescape(struct buffer *text)
{
    if (!span_contains(buffer_span(text), "\xee")) /* The first byte of every escape. */
        return buffer_span(text);
    size_t size = 0;
    for (struct span rest = buffer_span(text); rest.size;) {
        const char *start = rest.at;
        uint32_t character = utf8_take(&rest);
        if ((character & ~0xffU) == ESCAPED_BYTE_BASE)
            text->at[size++] = (char)(character & 0xff);
        else
            while (start < rest.at)
                text->at[size++] = *start++;
    }
    text->size = size;
    return buffer_span(text);
}

struct span xml_content(struct xml_in *in)
{
    in->text.size = 0;
    for (enum xml_node_kind kind; (kind = advance(in)) && kind != NODE_END;) {
        if (kind == NODE_START)
            xml_unexpected(in);
        else if (in->text.size + in->node.text.size > MOST_TEXT_MEGABYTES * 1000 * 1000)
            xml_fail(in, "an element's text is over the limit of %zu MB", MOST_TEXT_MEGABYTES);
        else
            buffer_add(&in->text, in->node.text);
    }
    return unescape(&in->text);
}

/* Leaves the value in `in->text`. */
static bool fetch(struct xml_in *in, const char *name)
{
    in->text.size = 0;
    for (int i = 0; i < in->node.attribute_count; i++) {
        if (strcmp(in->node.attributes[i].name, name) == 0) {
            buffer_add(&in->text, in->node.attributes[i].value);
            return true;
        }
    }
    return false;
}

bool xml_has(struct xml_in *in, const char *name)
{
    return fetch(in, name);
}

void xml_require(struct xml_in *in, const char *name)
{
    if (!xml_has(in, name))
        xml_fail(in, "<%s> lacks the attribute '%s'", element_name(in), name);
}

struct span xml_get(struct xml_in *in, const char *name)
{
    fetch(in, name);
    return unescape(&in->text);
}

const char *xml_get_copy(struct xml_in *in, const char *name, struct arena *arena)
{
    return fetch(in, name) ? arena_copy(arena, unescape(&in->text)) : NULL;
}

static void refuse_value(struct xml_in *in, const char *name)
{
    xml_fail(in, "'%.40s' is not a possible value of '%s' in this <%s>", buffer_string(&in->text),
             name, element_name(in));
}

bool xml_parse_integer(struct span text, int64_t *number)
{
    bool negative = span_take(&text, "-");
    uint64_t size;
    if (!span_to_unsigned(text, &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *number = (int64_t)(negative ? 0 - size : size);
    return true;
}

int64_t xml_get_integer(struct xml_in *in, const char *name, int64_t least, int64_t most,
                        int64_t usual)
{
    int64_t number;
    if (!fetch(in, name))
        return usual;
    if (xml_parse_integer(buffer_span(&in->text), &number) && number >= least && number <= most)
        return number;
    refuse_value(in, name);
    return usual;
}

double xml_get_real(struct xml_in *in, const char *name, double usual)
{
    if (!fetch(in, name))
        return usual;
    char *end;
    double number = strtod(buffer_string(&in->text), &end);
    if (in->text.size && !*end && isfinite(number) && number >= 0)
        return number;
    refuse_value(in, name);
    return usual;
}

int xml_get_word(struct xml_in *in, const char *name, const char *const *words)
{
    if (!fetch(in, name))
        return 0;
    for (int i = 0; words[i]; i++)
        if (span_is(buffer_span(&in->text), words[i]))
            return i;
    refuse_value(in, name);
    return 0;
}

bool xml_get_flag(struct xml_in *in, const char *name)
{
    static const char *const words[] = {"false", "true", NULL};
    return xml_get_word(in, name, words);
}
