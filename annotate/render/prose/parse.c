#include "annotate/render/prose/parse.h"

#include "parsers/base/utf8.h"

#include <md4c-html.h>

struct reader {
    struct prose prose;
    struct buffer text; /* Not yet a step. */
    uint32_t link_depth;
    uint32_t kept_depth; /* Of the one link that is being kept, or 0. */
    struct span target;  /* Its target. */
    bool in_table;
};

static void add_html(const MD_CHAR *html, MD_SIZE size, void *out)
{
    buffer_add(out, (struct span){html, size});
}

/* md4c keeps its table of entities to itself, so its HTML writer is asked. */
static void add_entity(struct buffer *out, struct span entity)
{
    static const struct {
        const char *html;
        char plain;
    } escapes[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}};
    struct buffer html = {0};
    if (md_html(entity.at, (MD_SIZE)entity.size, add_html, &html, MD_FLAG_NOHTML, 0) != 0)
        memory_exhausted();
    struct span text = buffer_span(&html);
    span_take(&text, "<p>");
    span_take_suffix(&text, "</p>\n");
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        if (span_take(&text, escapes[i].html)) {
            buffer_add_char(out, escapes[i].plain);
            break;
        }
    }
    utf8_add_printable(out, text);
    buffer_free(&html);
}

static struct span keep(struct reader *reader, struct span text)
{
    return (struct span){arena_copy(&reader->prose.arena, text), text.size};
}

static struct span decode_attribute(struct reader *reader, const MD_ATTRIBUTE *attribute)
{
    struct buffer text = {0};
    for (size_t i = 0; attribute->size && attribute->substr_offsets[i] < attribute->size; i++) {
        struct span part = span_between(attribute->text + attribute->substr_offsets[i],
                                        attribute->text + attribute->substr_offsets[i + 1]);
        (attribute->substr_types[i] == MD_TEXT_ENTITY ? add_entity : buffer_add)(&text, part);
    }
    struct span kept = keep(reader, buffer_span(&text));
    buffer_free(&text);
    return kept;
}

/* `target` lies in text that ends in NUL. */
static bool is_safe(struct span target)
{
    struct span scheme = {target.at, strcspn(target.at, ":/?#")};
    /* From a local file, //host would mean a file share on that host. */
    if (target.at[scheme.size] != ':')
        return target.size && !span_starts(target, "//");
    return span_is_ignoring_case(scheme, "http") || span_is_ignoring_case(scheme, "https") ||
           span_is_ignoring_case(scheme, "mailto");
}

/* Empty if the link must go. */
static struct span safe_target(struct reader *reader, const MD_ATTRIBUTE *attribute)
{
    struct span target = span_trim(decode_attribute(reader, attribute));
    if (!is_safe(target))
        return SPAN("");
    struct buffer encoded = {0};
    for (size_t i = 0; i < target.size; i++) {
        char c = target.at[i];
        if (is_alphanumeric(c) || strchr("!#$%&*+,-./:;=?@[]_~", c))
            buffer_add_char(&encoded, c);
        else
            buffer_printf(&encoded, "%%%02X", (unsigned char)c);
    }
    target = keep(reader, buffer_span(&encoded));
    buffer_free(&encoded);
    return target;
}

static struct span language_of(struct reader *reader, const MD_BLOCK_CODE_DETAIL *code)
{
    struct span name = decode_attribute(reader, &code->lang);
    for (size_t i = 0; i < name.size; i++)
        if (!is_alphanumeric(name.at[i]) && !strchr("+-", name.at[i]))
            return SPAN("");
    return name;
}

static void add_step(struct reader *reader, struct prose_step step)
{
    if (reader->text.size) {
        struct span text = keep(reader, buffer_span(&reader->text));
        ARRAY_PUSH(reader->prose.steps, (struct prose_step){.kind = PROSE_TEXT, .text = text});
        reader->text.size = 0;
    }
    ARRAY_PUSH(reader->prose.steps, step);
}

static int add_block(struct reader *reader, MD_BLOCKTYPE type, const void *detail, bool leaving)
{
    static const enum prose_kind kinds[] = {
        [MD_BLOCK_QUOTE] = PROSE_QUOTE,     [MD_BLOCK_UL] = PROSE_BULLETS,
        [MD_BLOCK_OL] = PROSE_NUMBERS,      [MD_BLOCK_LI] = PROSE_ITEM,
        [MD_BLOCK_HR] = PROSE_RULE,         [MD_BLOCK_H] = PROSE_HEADING,
        [MD_BLOCK_CODE] = PROSE_CODE_BLOCK, [MD_BLOCK_P] = PROSE_PARAGRAPH,
        [MD_BLOCK_TABLE] = PROSE_TABLE,     [MD_BLOCK_TR] = PROSE_ROW,
        [MD_BLOCK_TH] = PROSE_HEADER_CELL,  [MD_BLOCK_TD] = PROSE_CELL,
    };
    if (type == MD_BLOCK_DOC || type == MD_BLOCK_THEAD || type == MD_BLOCK_TBODY)
        return 0;
    struct prose_step step = {.kind = kinds[type], .leaving = leaving, .text = SPAN("")};
    if (type == MD_BLOCK_OL)
        step.number = ((const MD_BLOCK_OL_DETAIL *)detail)->start;
    else if (type == MD_BLOCK_H)
        step.number = ((const MD_BLOCK_H_DETAIL *)detail)->level;
    else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
        step.number = ((const MD_BLOCK_TD_DETAIL *)detail)->align;
    else if (type == MD_BLOCK_CODE)
        step.text = language_of(reader, detail);
    reader->in_table = type == MD_BLOCK_TH || type == MD_BLOCK_TD;
    add_step(reader, step);
    return 0;
}

static void enter_link(struct reader *reader, const MD_ATTRIBUTE *target)
{
    reader->link_depth++;
    if (reader->kept_depth)
        return;
    reader->target = safe_target(reader, target);
    if (!reader->target.size)
        return;
    reader->kept_depth = reader->link_depth;
    add_step(reader, (struct prose_step){.kind = PROSE_LINK, .text = reader->target});
}

static void leave_link(struct reader *reader)
{
    if (reader->link_depth-- != reader->kept_depth)
        return;
    if (!reader->text.size &&
        reader->prose.steps.at[reader->prose.steps.count - 1].kind == PROSE_LINK)
        buffer_add(&reader->text, reader->target);
    reader->kept_depth = 0;
    add_step(reader,
             (struct prose_step){.kind = PROSE_LINK, .leaving = true, .text = reader->target});
}

static int add_span(struct reader *reader, MD_SPANTYPE type, const void *detail, bool leaving)
{
    static const enum prose_kind kinds[] = {
        [MD_SPAN_EM] = PROSE_EMPHASIS,
        [MD_SPAN_STRONG] = PROSE_STRONG,
        [MD_SPAN_DEL] = PROSE_STRIKE,
        [MD_SPAN_CODE] = PROSE_CODE,
    };
    if (type != MD_SPAN_A && type != MD_SPAN_IMG)
        add_step(reader, (struct prose_step){.kind = kinds[type], .leaving = leaving});
    else if (leaving)
        leave_link(reader);
    else if (type == MD_SPAN_A)
        enter_link(reader, &((const MD_SPAN_A_DETAIL *)detail)->href);
    else
        enter_link(reader, &((const MD_SPAN_IMG_DETAIL *)detail)->src);
    return 0;
}

static int on_enter_block(MD_BLOCKTYPE type, void *detail, void *reader)
{
    return add_block(reader, type, detail, false);
}

static int on_leave_block(MD_BLOCKTYPE type, void *detail, void *reader)
{
    return add_block(reader, type, detail, true);
}

static int on_enter_span(MD_SPANTYPE type, void *detail, void *reader)
{
    return add_span(reader, type, detail, false);
}

static int on_leave_span(MD_SPANTYPE type, void *detail, void *reader)
{
    return add_span(reader, type, detail, true);
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *at, MD_SIZE size, void *context)
{
    struct reader *reader = context;
    struct span text = {at, size};
    if (type == MD_TEXT_BR || type == MD_TEXT_SOFTBR) {
        add_step(reader, (struct prose_step){.kind = type == MD_TEXT_BR ? PROSE_HARD_BREAK
                                                                        : PROSE_SOFT_BREAK});
    } else if (type == MD_TEXT_ENTITY) {
        add_entity(&reader->text, text);
    } else {
        /* In a table, GitHub reads \| as a pipe even in code. md4c does not. */
        for (size_t slash; type == MD_TEXT_CODE && reader->in_table &&
                           (slash = span_find(text, "\\|")) != SPAN_NOT_FOUND;
             text = span_from(text, slash + 1))
            buffer_add(&reader->text, span_head(text, slash));
        buffer_add(&reader->text, text);
    }
    return 0;
}

static void add_clean(struct buffer *out, struct span text)
{
    span_take(&text, "\xef\xbb\xbf");
    while (text.size) {
        uint32_t character = utf8_take(&text);
        if (character == '\r' && span_starts(text, "\n"))
            continue;
        if (character == '\r' || character == '\n')
            buffer_add_char(out, '\n');
        else
            utf8_add(out, utf8_is_control(character) && character != '\t' ? ' ' : character);
    }
    buffer_add_char(out, '\n');
}

struct prose prose_parse(struct span markdown)
{
    static const MD_PARSER parser = {
        .flags =
            MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEAUTOLINKS,
        .enter_block = on_enter_block,
        .leave_block = on_leave_block,
        .enter_span = on_enter_span,
        .leave_span = on_leave_span,
        .text = on_text,
    };
    struct reader reader = {0};
    struct buffer clean = {0};
    span_take_suffix(&markdown, "\n");
    add_clean(&clean, markdown);
    if (md_parse(buffer_string(&clean), (MD_SIZE)clean.size, &parser, &reader) != 0)
        memory_exhausted();
    buffer_free(&clean);
    buffer_free(&reader.text);
    return reader.prose;
}

void prose_free(struct prose *prose)
{
    free(prose->steps.at);
    arena_free(&prose->arena);
}
