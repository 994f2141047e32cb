#include "annotate/render/graphviz.h"

#include "annotate/host/process.h"

/* dot repeats each node's inner name in a comment, and in a title that would show as a tooltip. */
static bool is_inner_name(struct span line)
{
    return (span_starts(line, "<!--") && span_ends(line, "-->")) ||
           (span_starts(line, "<title>") && span_ends(line, "</title>"));
}

void graphviz_svg(struct span graph, const char *id, struct buffer *out)
{
    AUTO(buffer) naming = {0};
    buffer_printf(&naming, "-Gid=%s", id);
    struct command_line line = {
        .arguments = (const char *const[]){"dot", "-Tsvg", buffer_string(&naming), NULL},
        .environment = (const char *const[]){"LC_ALL=C", NULL},
        .input = graph,
        .output = STREAM_CAPTURE,
        .errors = STREAM_DISCARD,
    };
    struct buffer document = {0};
    bool ok = process_run(&line, &document, NULL) == 0;
    struct span svg = buffer_span(&document);
    svg = span_from(svg, span_find(svg, "<svg"));
    for (struct span text; ok && span_take_line(&svg, &text);)
        if (!is_inner_name(text))
            buffer_printf(out, "%.*s\n", SPAN_ARG(text));
    buffer_free(&document);
}
