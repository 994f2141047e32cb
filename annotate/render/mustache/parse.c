#include "annotate/render/mustache/parse.h"

#include "parsers/base/limits.h"

struct parser {
    struct mustache *template;
    struct span whole, rest;
    const char *opener, *closer;
    const char *counted; /* `line` is the line of this byte. */
    uint32_t line;
    uint32_t open[LIMIT_TEMPLATE_NESTING], depth;
};

struct tag {
    char sigil; /* Or 0 for a plain name. */
    struct span content;
    struct span extent; /* With its delimiters, and its whole line if it stands alone. */
    struct span indentation;
    bool alone;
};

PRINTF_LIKE(2, 3) static void set_error(struct parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    parser->template->error = arena_vprintf(&parser->template->arena, format, arguments);
    va_end(arguments);
    parser->template->error_line = parser->line;
}

#define fail(parser, ...) (set_error(parser, __VA_ARGS__), diag_failed())

static bool starts_line(const struct parser *parser, const char *at)
{
    return at == parser->whole.at || at[-1] == '\n';
}

static struct span trim_space(struct span text)
{
    while (text.size && (is_blank(*text.at) || *text.at == '\n'))
        text = span_from(text, 1);
    while (text.size && (is_blank(span_end(text)[-1]) || span_end(text)[-1] == '\n'))
        text.size--;
    return text;
}

/* A tag that prints nothing of its own takes with it a line that holds nothing else. */
static void claim_line(const struct parser *parser, struct tag *tag)
{
    const char *start = tag->extent.at;
    while (start > parser->rest.at && is_blank(start[-1]))
        start--;
    struct span after = span_trim_left(span_between(span_end(tag->extent), span_end(parser->rest)));
    if (!starts_line(parser, start) || (after.size && !span_take(&after, "\n")))
        return;
    tag->alone = true;
    tag->indentation = span_between(start, tag->extent.at);
    tag->extent = span_between(start, after.at);
}

/* {{name}}  {{{name}}}  {{#name}}  {{> name}}  {{! comment }}  {{=<% %>=}} */
static bool read_tag(struct parser *parser, const char *start, struct tag *tag)
{
    for (; parser->counted < start; parser->counted++)
        parser->line += *parser->counted == '\n';
    struct span inside = span_between(start + strlen(parser->opener), span_end(parser->rest));
    inside = span_trim_left(inside);
    if (inside.size && *inside.at && strchr("{&#^/>!=", *inside.at)) {
        tag->sigil = *inside.at;
        inside = span_from(inside, 1);
    }
    const char *closer = parser->closer;
    if (tag->sigil == '{' || tag->sigil == '=')
        closer =
            arena_printf(&parser->template->arena, "%c%s", tag->sigil == '{' ? '}' : '=', closer);
    size_t size = span_find(inside, closer);
    if (size == SPAN_NOT_FOUND)
        return fail(parser, "this tag is never closed; end it with %s", closer);
    tag->content = trim_space(span_head(inside, size));
    tag->extent = span_between(start, inside.at + size + strlen(closer));
    if (tag->sigil && strchr("#^/>!=", tag->sigil))
        claim_line(parser, tag);
    return true;
}

static void add_text(struct parser *parser, struct span text)
{
    ARRAY_PUSH(parser->template->nodes,
               (struct mustache_node){.kind = MUSTACHE_TEXT,
                                      .text = text,
                                      .starts_line = starts_line(parser, text.at)});
}

static const char **split_name(struct arena *arena, struct span name)
{
    const char **keys = arena_alloc(arena, name.size + 1, sizeof *keys);
    if (!span_is(name, "."))
        for (size_t i = 0; name.size; i++)
            keys[i] = arena_copy(arena, span_take_field(&name, '.'));
    return keys;
}

static bool add_named(struct parser *parser, enum mustache_node_kind kind, const struct tag *tag)
{
    if (!tag->content.size)
        return fail(parser, "this tag has no name");
    if (span_contains(tag->content, "\n") || span_contains(tag->content, parser->opener))
        return fail(parser, "this tag is never closed; end it with %s", parser->closer);
    struct arena *arena = &parser->template->arena;
    struct mustache_node node = {
        .kind = kind,
        .line = parser->line,
        .starts_line = tag->alone,
        .text = tag->indentation,
        .name = arena_copy(arena, tag->content),
        .keys = split_name(arena, tag->content),
    };
    ARRAY_PUSH(parser->template->nodes, node);
    return true;
}

static bool open_section(struct parser *parser, enum mustache_node_kind kind, const struct tag *tag)
{
    if (parser->depth == LIMIT_TEMPLATE_NESTING)
        return fail(parser, "section '%.*s' passes the template nesting limit of %d",
                    SPAN_ARG(tag->content), LIMIT_TEMPLATE_NESTING);
    parser->open[parser->depth++] = parser->template->nodes.count;
    return add_named(parser, kind, tag);
}

static bool close_section(struct parser *parser, struct span name)
{
    if (!parser->depth)
        return fail(parser, "this closes '%.*s', but no section is open", SPAN_ARG(name));
    uint32_t first = parser->open[--parser->depth];
    struct mustache_node *section = &parser->template->nodes.at[first];
    if (!span_is(name, section->name))
        return fail(parser, "this closes '%.*s', but section '%s' from line %u is still unclosed",
                    SPAN_ARG(name), section->name, section->line);
    section->inner = parser->template->nodes.count - first - 1;
    return true;
}

static bool set_delimiters(struct parser *parser, struct span pair)
{
    struct span opener = span_take_word(&pair), closer = span_take_word(&pair);
    parser->opener = arena_copy(&parser->template->arena, opener);
    parser->closer = arena_copy(&parser->template->arena, closer);
    if (!*parser->opener || !*parser->closer || span_take_word(&pair).size)
        return fail(parser, "expected two delimiters, as in {{=<%% %%>=}}");
    return true;
}

static bool add_tag(struct parser *parser, const struct tag *tag)
{
    switch (tag->sigil) {
    case '!':
        return true;
    case '=':
        return set_delimiters(parser, tag->content);
    case '#':
        return open_section(parser, MUSTACHE_SECTION, tag);
    case '^':
        return open_section(parser, MUSTACHE_INVERTED, tag);
    case '/':
        return close_section(parser, tag->content);
    case '>':
        return add_named(parser, MUSTACHE_PARTIAL, tag);
    default:
        return add_named(parser, tag->sigil ? MUSTACHE_RAW : MUSTACHE_ESCAPED, tag);
    }
}

static bool parse(struct parser *parser)
{
    for (size_t offset; (offset = span_find(parser->rest, parser->opener)) != SPAN_NOT_FOUND;) {
        struct tag tag = {0};
        if (!read_tag(parser, parser->rest.at + offset, &tag))
            return false;
        if (tag.extent.at > parser->rest.at)
            add_text(parser, span_between(parser->rest.at, tag.extent.at));
        /* An empty text marks the place for a partial's indentation. */
        if (!tag.alone && starts_line(parser, tag.extent.at))
            add_text(parser, span_head(tag.extent, 0));
        parser->rest = span_between(span_end(tag.extent), span_end(parser->rest));
        if (!add_tag(parser, &tag))
            return false;
    }
    if (parser->rest.size)
        add_text(parser, parser->rest);
    if (!parser->depth)
        return true;
    const struct mustache_node *open = &parser->template->nodes.at[parser->open[parser->depth - 1]];
    parser->line = open->line;
    return fail(parser, "unclosed section '%s'; end it with %s/%s%s", open->name, parser->opener,
                open->name, parser->closer);
}

struct mustache *mustache_parse(const char *origin, struct span text)
{
    struct mustache *template = memory_zeroed(1, sizeof *template);
    template->origin = origin;
    struct parser parser = {.template = template,
                            .whole = text,
                            .rest = text,
                            .opener = "{{",
                            .closer = "}}",
                            .counted = text.at,
                            .line = 1};
    if (!parse(&parser))
        template->nodes.count = 0;
    return template;
}

struct mustache *mustache_verbatim(const char *origin, struct span text)
{
    struct mustache *template = mustache_parse(origin, SPAN(""));
    template->verbatim = true;
    ARRAY_PUSH(template->nodes, (struct mustache_node){.kind = MUSTACHE_TEXT, .text = text});
    return template;
}

void mustache_free(struct mustache *template)
{
    if (!template)
        return;
    free(template->nodes.at);
    arena_free(&template->arena);
    free(template);
}
