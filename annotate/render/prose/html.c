#include "annotate/render/prose/html.h"

#include "annotate/render/escape.h"
#include "annotate/render/prose/parse.h"

static const struct {
    const char *opener, *closer;
} tags[PROSE_KINDS] = {
    [PROSE_QUOTE] = {"<blockquote>\n", "</blockquote>\n"},
    [PROSE_BULLETS] = {"<ul>\n", "</ul>\n"},
    [PROSE_NUMBERS] = {"<ol>\n", "</ol>\n"},
    [PROSE_ITEM] = {"<li>", "</li>\n"},
    [PROSE_RULE] = {"<hr>\n", ""},
    [PROSE_CODE_BLOCK] = {"<pre><code>", "</code></pre>\n"},
    [PROSE_PARAGRAPH] = {"<p>", "</p>\n"},
    [PROSE_TABLE] = {"<table>\n", "</table>\n"},
    [PROSE_ROW] = {"<tr>", "</tr>\n"},
    [PROSE_HEADER_CELL] = {"<th>", "</th>"},
    [PROSE_CELL] = {"<td>", "</td>"},
    [PROSE_EMPHASIS] = {"<em>", "</em>"},
    [PROSE_STRONG] = {"<strong>", "</strong>"},
    [PROSE_STRIKE] = {"<del>", "</del>"},
    [PROSE_CODE] = {"<code>", "</code>"},
    [PROSE_LINK] = {NULL, "</a>"},
    [PROSE_SOFT_BREAK] = {"\n", NULL},
    [PROSE_HARD_BREAK] = {"<br>\n", NULL},
};

static void add_step(struct buffer *out, const struct prose_step *step)
{
    static const char *const alignments[] = {
        [MD_ALIGN_LEFT] = "left", [MD_ALIGN_CENTER] = "center", [MD_ALIGN_RIGHT] = "right"};
    if (step->kind == PROSE_TEXT) {
        escape_html(out, step->text);
    } else if (step->kind == PROSE_HEADING) {
        buffer_printf(out, step->leaving ? "</h%u>\n" : "<h%u>", step->number);
    } else if (step->leaving) {
        buffer_add_string(out, tags[step->kind].closer);
    } else if (step->kind == PROSE_LINK) {
        buffer_add_string(out, "<a href=\"");
        escape_html(out, step->text);
        buffer_add_string(out, "\">");
    } else if (step->kind == PROSE_NUMBERS && step->number != 1) {
        buffer_printf(out, "<ol start=\"%u\">\n", step->number);
    } else if ((step->kind == PROSE_CELL || step->kind == PROSE_HEADER_CELL) && step->number) {
        buffer_printf(out, "<%s style=\"text-align:%s\">", step->kind == PROSE_CELL ? "td" : "th",
                      alignments[step->number]);
    } else {
        buffer_add_string(out, tags[step->kind].opener);
    }
}

void prose_html(struct span markdown, struct buffer *out)
{
    struct prose prose = prose_parse(markdown);
    ARRAY_EACH (step, prose.steps)
        add_step(out, step);
    prose_free(&prose);
}
