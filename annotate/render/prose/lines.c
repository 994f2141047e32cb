/* Prose as Markdown and as plain text, which lay out their blocks in the same way. */
#include "annotate/render/prose/lines.h"

#include "annotate/render/escape.h"
#include "annotate/render/prose/parse.h"
#include "parsers/base/utf8.h"

#include <assert.h>

enum {
    LAST_ITEM_NUMBER = 999999999, /* Ten digits would not start an item. */
    NO_NUMBER,
};

struct writer {
    bool markdown;
    struct buffer *out;
    struct buffer prefix;  /* What the open quotes and items put before each line. */
    struct buffer lead;    /* The same for the next line, with the markers of new items. */
    struct id_list widths; /* Of the parts of the prefix. */
    struct id_list next_numbers;
    bool in_line, gap_due;
    bool one_line; /* In a heading or a table. */
    bool in_table;
    struct id_list column_widths;
    uint32_t column;
    size_t cell_start;
};

static void end_line(struct writer *writer)
{
    if (!writer->in_line)
        return;
    writer->out->size = span_trim_right(buffer_span(writer->out)).size;
    buffer_add_char(writer->out, '\n');
    writer->in_line = false;
}

static void start_block(struct writer *writer)
{
    end_line(writer);
    if (writer->gap_due) {
        buffer_add(writer->out, span_trim_right(buffer_span(&writer->prefix)));
        buffer_add_char(writer->out, '\n');
    }
    writer->gap_due = false;
}

static void end_block(struct writer *writer)
{
    end_line(writer);
    writer->gap_due = true;
}

/* The output, once the current line has been started. */
static struct buffer *line(struct writer *writer)
{
    if (!writer->in_line) {
        start_block(writer);
        buffer_add(writer->out, buffer_span(&writer->lead));
        writer->lead.size = 0;
        buffer_add(&writer->lead, buffer_span(&writer->prefix));
        writer->in_line = true;
    }
    return writer->out;
}

static void indent(struct writer *writer, enum prose_kind kind)
{
    size_t before = writer->lead.size;
    if (kind == PROSE_QUOTE) {
        buffer_add_string(&writer->lead, "> ");
        buffer_add_string(&writer->prefix, "> ");
    } else {
        assert(writer->next_numbers.count);
        uint32_t *number = &writer->next_numbers.at[writer->next_numbers.count - 1];
        if (*number == NO_NUMBER)
            buffer_add_string(&writer->lead, "- ");
        else
            buffer_printf(&writer->lead, "%u. ", *number);
        *number += *number < LAST_ITEM_NUMBER;
        buffer_repeat(&writer->prefix, ' ', writer->lead.size - before);
    }
    ARRAY_PUSH(writer->widths, (uint32_t)(writer->lead.size - before));
}

static void outdent(struct writer *writer)
{
    bool empty_item = !span_equal(buffer_span(&writer->lead), buffer_span(&writer->prefix));
    if (empty_item)
        line(writer);
    end_line(writer);
    assert(writer->widths.count);
    writer->prefix.size -= writer->widths.at[--writer->widths.count];
    writer->lead.size = writer->prefix.size;
}

static size_t longest_backtick_run(struct span text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

static void add_fence(struct writer *writer, size_t size, struct span language)
{
    if (!writer->markdown)
        return;
    buffer_repeat(line(writer), '`', size);
    buffer_add(writer->out, language);
    end_line(writer);
}

static void add_code_block(struct writer *writer, struct span language, struct span code)
{
    size_t fence = MAX(3, longest_backtick_run(code) + 1);
    add_fence(writer, fence, language);
    for (struct span text; span_take_line(&code, &text); end_line(writer)) {
        buffer_add_string(line(writer), writer->markdown ? "" : "    ");
        escape_text(writer->out, text);
    }
    add_fence(writer, fence, SPAN(""));
}

static void add_code_span(struct writer *writer, struct span code)
{
    struct buffer *out = line(writer);
    if (!writer->markdown) {
        escape_text(out, code);
        return;
    }
    if (span_ends(buffer_span(out), "`"))
        buffer_add_char(out, ' ');
    size_t ticks = longest_backtick_run(code) + 1;
    bool padded = ticks > 1 || (span_starts(code, " ") && span_ends(code, " "));
    buffer_repeat(out, '`', ticks);
    buffer_repeat(out, ' ', padded);
    for (size_t i = 0; i < code.size; i++) {
        buffer_repeat(out, '\\', writer->in_table && code.at[i] == '|');
        buffer_add_char(out, code.at[i]);
    }
    buffer_repeat(out, ' ', padded);
    buffer_repeat(out, '`', ticks);
}

static void enter_link(struct writer *writer)
{
    struct buffer *out = line(writer);
    if (!writer->markdown)
        return;
    /* An exclamation mark would make it an image. */
    if (span_ends(buffer_span(out), "!")) {
        out->size--;
        buffer_add_string(out, "\\!");
    }
    buffer_add_char(out, '[');
}

static void leave_link(struct writer *writer, struct span target, struct span label)
{
    struct buffer *out = line(writer);
    if (writer->markdown) {
        buffer_add_string(out, "](");
        escape_html(out, target);
        buffer_add_char(out, ')');
        return;
    }
    struct span address = target;
    bool bare = span_take(&address, "mailto:") || span_take(&address, "http://");
    if (!span_equal(label, target) && !(bare && span_equal(label, address)))
        buffer_printf(out, " (%.*s)", SPAN_ARG(target));
}

static void measure_table(struct writer *writer, const struct prose_step *step)
{
    writer->column_widths.count = 0;
    uint32_t column = 0, width = 0;
    for (step++; step->kind != PROSE_TABLE; step++) {
        if (step->kind == PROSE_ROW) {
            column = 0;
        } else if (step->kind == PROSE_TEXT) {
            width += (uint32_t)utf8_width(step->text);
        } else if (step->leaving && (step->kind == PROSE_CELL || step->kind == PROSE_HEADER_CELL)) {
            if (column >= writer->column_widths.count)
                ARRAY_PUSH(writer->column_widths, 0);
            writer->column_widths.at[column] = MAX(writer->column_widths.at[column], width);
            column++;
            width = 0;
        }
    }
}

static void leave_cell(struct writer *writer, MD_ALIGN alignment)
{
    struct buffer *out = writer->out;
    if (writer->markdown) {
        buffer_add_string(out, " | ");
        return;
    }
    size_t size = out->size - writer->cell_start;
    size_t width = utf8_width(span_from(buffer_span(out), writer->cell_start));
    assert(writer->column < writer->column_widths.count);
    size_t wanted = writer->column_widths.at[writer->column++];
    size_t padding = wanted - MIN(wanted, width);
    buffer_repeat(out, ' ', padding + 2);
    if (alignment == MD_ALIGN_RIGHT) {
        memmove(out->at + writer->cell_start + padding, out->at + writer->cell_start, size);
        memset(out->at + writer->cell_start, ' ', padding);
    }
}

/* `end` leaves the row of headers. */
static void underline_headers(struct writer *writer, const struct prose_step *end)
{
    static const char *const rules[] = {[MD_ALIGN_DEFAULT] = " --- |",
                                        [MD_ALIGN_LEFT] = " :-- |",
                                        [MD_ALIGN_CENTER] = " :-: |",
                                        [MD_ALIGN_RIGHT] = " --: |"};
    const struct prose_step *step = end - 1;
    while (step->kind != PROSE_ROW)
        step--;
    buffer_add_string(line(writer), writer->markdown ? "|" : "");
    for (uint32_t column = 0; step < end; step++) {
        if (step->kind != PROSE_HEADER_CELL || step->leaving)
            continue;
        buffer_repeat(writer->out, '-', writer->markdown ? 0 : writer->column_widths.at[column++]);
        buffer_add_string(writer->out, writer->markdown ? rules[step->number] : "  ");
    }
    end_line(writer);
}

static void enter_block(struct writer *writer, const struct prose_step *step)
{
    start_block(writer);
    switch (step->kind) {
    case PROSE_QUOTE:
    case PROSE_ITEM:
        indent(writer, step->kind);
        break;
    case PROSE_BULLETS:
    case PROSE_NUMBERS:
        ARRAY_PUSH(writer->next_numbers, step->kind == PROSE_NUMBERS ? step->number : NO_NUMBER);
        break;
    case PROSE_RULE:
        buffer_add_string(line(writer), writer->markdown ? "___" : "--------");
        break;
    case PROSE_HEADING:
        writer->one_line = true;
        if (writer->markdown)
            buffer_printf(line(writer), "%.*s ", (int)step->number, "######");
        break;
    case PROSE_TABLE:
        writer->one_line = writer->in_table = true;
        measure_table(writer, step);
        break;
    case PROSE_ROW:
        writer->column = 0;
        buffer_add_string(line(writer), writer->markdown ? "| " : "");
        break;
    default:
        break;
    }
}

static void leave_block(struct writer *writer, const struct prose_step *step)
{
    switch (step->kind) {
    case PROSE_ITEM:
        outdent(writer);
        return;
    case PROSE_ROW:
        end_line(writer);
        if (step[-1].kind == PROSE_HEADER_CELL)
            underline_headers(writer, step);
        return;
    case PROSE_BULLETS:
    case PROSE_NUMBERS:
        /* A gap would loosen a tight list around this one. */
        if (--writer->next_numbers.count && step[1].kind == PROSE_ITEM)
            return;
        break;
    case PROSE_QUOTE:
        outdent(writer);
        break;
    default:
        break;
    }
    writer->one_line = writer->in_table = false;
    end_block(writer);
}

static void add_break(struct writer *writer, bool hard)
{
    /* In a comment, GitHub shows every line end as a break. */
    if (writer->one_line || (writer->markdown && !hard)) {
        if (writer->in_line)
            buffer_add_char(writer->out, ' ');
        return;
    }
    buffer_add_string(line(writer), writer->markdown ? "\\" : "");
    end_line(writer);
}

static void add_inline(struct writer *writer, const struct prose_step *step)
{
    static const char *const marks[PROSE_KINDS] = {
        [PROSE_EMPHASIS] = "*", [PROSE_STRONG] = "**", [PROSE_STRIKE] = "~~"};
    switch (step->kind) {
    case PROSE_TEXT: {
        struct span text = writer->in_line ? step->text : span_trim_left(step->text);
        (writer->markdown ? escape_markdown : escape_text)(line(writer), text);
        break;
    }
    case PROSE_SOFT_BREAK:
    case PROSE_HARD_BREAK:
        add_break(writer, step->kind == PROSE_HARD_BREAK);
        break;
    case PROSE_LINK:
        if (step->leaving)
            leave_link(writer, step->text, step[-1].text);
        else
            enter_link(writer);
        break;
    default:
        /* Text that is struck out would say the opposite without its mark. */
        if (marks[step->kind] && (writer->markdown || step->kind == PROSE_STRIKE))
            buffer_add_string(line(writer), marks[step->kind]);
    }
}

/* Returns how many steps it took: code takes its text with it. */
static uint32_t add_step(struct writer *writer, const struct prose_step *step)
{
    bool opens_code =
        !step->leaving && (step->kind == PROSE_CODE || step->kind == PROSE_CODE_BLOCK);
    if (opens_code && step[1].kind == PROSE_TEXT) {
        if (step->kind == PROSE_CODE) {
            add_code_span(writer, step[1].text);
        } else {
            start_block(writer);
            add_code_block(writer, step->text, step[1].text);
        }
        return 2;
    }
    if (step->kind < PROSE_HEADER_CELL)
        (step->leaving ? leave_block : enter_block)(writer, step);
    else if (step->kind > PROSE_CELL)
        add_inline(writer, step);
    else if (step->leaving)
        leave_cell(writer, step->number);
    else
        writer->cell_start = writer->out->size;
    return 1;
}

static void write_lines(struct span markdown, struct writer writer)
{
    struct prose prose = prose_parse(markdown);
    for (uint32_t i = 0; i < prose.steps.count;)
        i += add_step(&writer, &prose.steps.at[i]);
    prose_free(&prose);
    buffer_free(&writer.prefix);
    buffer_free(&writer.lead);
    free(writer.widths.at);
    free(writer.next_numbers.at);
    free(writer.column_widths.at);
}

void prose_markdown(struct span markdown, struct buffer *out)
{
    write_lines(markdown, (struct writer){.markdown = true, .out = out});
}

void prose_text(struct span markdown, struct buffer *out)
{
    write_lines(markdown, (struct writer){.out = out});
}
